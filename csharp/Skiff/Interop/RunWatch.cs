using System.Diagnostics;

namespace Skiff;

/// <summary>What may stop a run. Its timeout counts from when this is made.</summary>
internal readonly record struct RunLimits(RunOptions? Options, CancellationToken Cancellation)
{
    private const long NoTimeout = -1;

    private readonly long _start = Stopwatch.GetTimestamp();

    /// <summary>The options for a call that starts now, and must end when this one must.</summary>
    public RunOptions? Remaining => NanosecondsLeft() is var left and not NoTimeout
        ? Options! with { Timeout = TimeSpan.FromTicks(left / Wire.NanosecondsPerTick) }
        : Options;

    public long NanosecondsLeft()
    {
        if (Options?.Timeout is not { } timeout || timeout == Timeout.InfiniteTimeSpan)
        {
            return NoTimeout;
        }
        double spent = (Stopwatch.GetTimestamp() - _start) * 1e9 / Stopwatch.Frequency;
        double left = ((double)timeout.Ticks * Wire.NanosecondsPerTick) - spent;
        return left < long.MaxValue ? (long)Math.Max(left, 0) : long.MaxValue;
    }
}

/// <summary>Passes a cancellation on to native code, for as long as one call lasts.</summary>
internal readonly struct RunWatch : IDisposable
{
    private readonly RunLimits _limits;
    private readonly CancellationTokenRegistration _registration;

    public RunWatch(RunLimits limits)
    {
        Reclaimer.CollectIfDue();
        _limits = limits;
        bool isWanted = limits.Options is { Profile: true } || limits.Cancellation.CanBeCanceled;
        Monitor = isWanted ? Native.MakeMonitor() : null;
        _registration = limits.Cancellation.UnsafeRegister(
            static monitor => Native.RequestStop((MonitorHandle)monitor!), Monitor);
    }

    /// <summary>Null if there is nothing to stop the run, and no profile to fill.</summary>
    public MonitorHandle? Monitor { get; }

    public long NanosecondsLeft => _limits.NanosecondsLeft();

    public OperationCanceledException WithToken(OperationCanceledException stopped) =>
        new(stopped.Message, _limits.Cancellation);

    public void Dispose()
    {
        _registration.Dispose();
        Monitor?.Dispose();
    }
}
