namespace Skiff;

/// <summary>One load of a model: it passes the options down, and the log messages up.</summary>
internal sealed class LoadRequest(LoadOptions? options) : IDisposable
{
    private readonly LoadOptions _options = options ?? new();
    private readonly MonitorHandle? _monitor = options?.Log is null ? null : Native.MakeMonitor();

    public Model FromPath(string path) =>
        Finish(Native.LoadModel(path,
            _options.Device, _options.Threads, _options.Optimize, _options.MemoryLimit,
            (int)_options.Precision, _monitor));

    public Model FromBytes(ReadOnlySpan<byte> program, ReadOnlySpan<byte> weights) =>
        Finish(Native.ModelFromBytes(program, weights,
            _options.Device, _options.Threads, _options.Optimize, _options.MemoryLimit,
            (int)_options.Precision, _monitor));

    public Model FromGraph(GraphBuilderHandle graph, string[] names, Tensor[] outputs) =>
        Finish(Native.BuildModel(graph, names, outputs,
            _options.Device, _options.Threads, _options.Optimize, _options.MemoryLimit,
            (int)_options.Precision, _monitor));

    public void Dispose() => _monitor?.Dispose();

    private Model Finish(ModelHandle model)
    {
        try
        {
            if (_options.Log is { } log)
            {
                long[] levels = Native.MonitorNumbers(_monitor).ToArray();
                foreach (var (level, text) in levels.Zip(Native.MonitorTexts(_monitor).ToArray()))
                {
                    log((SkiffLogLevel)level, text);
                }
            }
            return new Model(model);
        }
        catch
        {
            model.Dispose();
            throw;
        }
    }
}
