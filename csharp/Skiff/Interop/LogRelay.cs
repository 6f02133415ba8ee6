namespace Skiff;

/// <summary>Keeps the messages of one load or save, until they can go to the caller's log.</summary>
internal sealed class LogRelay(Action<SkiffLogLevel, string>? log) : IDisposable
{
    /// <summary>Null if there is no log.</summary>
    public MonitorHandle? Monitor { get; } = log is null ? null : Native.MakeMonitor();

    public void Replay()
    {
        if (log is null)
        {
            return;
        }
        long[] levels = Native.LogLevels(Monitor).ToArray();
        string[] texts = Native.LogMessages(Monitor).ToArray();
        for (int i = 0; i < levels.Length; i++)
        {
            log((SkiffLogLevel)levels[i], texts[i]);
        }
    }

    public Model Finish(ModelHandle model) => Finish(model, () => new Model(model));

    /// <summary>Ends a load. What was loaded is freed if the log throws.</summary>
    public T Finish<T>(NativeHandle loaded, Func<T> wrap)
    {
        try
        {
            Replay();
            return wrap();
        }
        catch
        {
            loaded.Dispose();
            throw;
        }
    }

    public void Dispose() => Monitor?.Dispose();
}
