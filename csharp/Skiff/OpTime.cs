namespace Skiff;

/// <summary>The time that one op took in one run.</summary>
public sealed class OpTime
{
    private OpTime(ReadOnlySpan<string> texts, long nanoseconds)
    {
        (Op, Origin, Shapes, Device) = (texts[0], texts[1], texts[2], texts[3]);
        Time = TimeSpan.FromTicks(nanoseconds / TimeSpan.NanosecondsPerTick);
    }

    /// <summary>The op, with any that were fused into it: "conv2d+batch_norm+relu".</summary>
    public string Op { get; }

    /// <summary>Its place in the model.</summary>
    public string Origin { get; }

    /// <summary>The shapes of its inputs and outputs.</summary>
    public string Shapes { get; }

    /// <summary>Where it ran. Copies to and from a GPU are "upload" and "download".</summary>
    public string Device { get; }

    /// <summary>How long it took.</summary>
    public TimeSpan Time { get; }

    /// <summary>The op, its shapes and its time.</summary>
    public override string ToString() =>
        FormattableString.Invariant($"{Op} {Shapes}: {Time.TotalMicroseconds:F1} µs");

    internal static OpTime[] ReadAll(MonitorHandle monitor)
    {
        string[] texts = Native.MonitorTexts(monitor).ToArray();
        long[] times = Native.MonitorNumbers(monitor).ToArray();
        return [.. texts.Chunk(4).Zip(times, (four, time) => new OpTime(four, time))];
    }
}
