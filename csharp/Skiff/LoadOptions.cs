using System.Text.Json.Serialization;

namespace Skiff;

/// <summary>How a <see cref="Model"/> is to run.</summary>
public sealed record LoadOptions
{
    /// <summary>"cpu", which is the default, "cuda" or "cuda:INDEX".</summary>
    public string Device { get; init; } = "cpu";

    /// <summary>
    /// The most threads that one run uses, the caller's among them. The default, 0, means one for
    /// each core that the process may use, which is also the upper bound.
    /// </summary>
    public int Threads { get; init; }

    /// <summary>False runs the program op by op, with nothing fused or rearranged.</summary>
    public bool Optimize { get; init; } = true;

    /// <summary>
    /// The most bytes that one run may hold on each device for its results and temporaries; a run
    /// that needs more throws <see cref="ResourceExhaustedException"/>. Weights and inputs do not
    /// count. The default, 0, means all that the process may use.
    /// </summary>
    public long MemoryLimit { get; init; }

    /// <summary>The least precision in which float32 products may be computed.</summary>
    public Precision Precision { get; init; }

    /// <summary>How a run orders its ops.</summary>
    public Engine Engine { get; init; }

    /// <summary>
    /// Whether the model may read and write files, through the ops load_combine and save_combine. If
    /// not, one that would throws <see cref="InvalidArgumentException"/> as it loads.
    /// </summary>
    public bool AllowFileAccess { get; init; }

    /// <summary>
    /// Whether <see cref="Model.Parameter"/> and <see cref="Model.Save"/> are to work, as they do by
    /// default. For those, a model keeps its files open, or keeps a copy of the bytes or the graph
    /// that it was made from.
    /// </summary>
    public bool KeepSource { get; init; } = true;

    /// <summary>
    /// Is told how the model was prepared, on the loading thread and before the load returns.
    /// </summary>
    [JsonIgnore]
    public Action<SkiffLogLevel, string>? Log { get; init; }
}

/// <summary>The least precision in which float32 products may be computed.</summary>
public enum Precision
{
    // The order is that of skiff::Precision.

    /// <summary>True float32.</summary>
    Float32,
    /// <summary>A GPU may round their operands to 10 bits of mantissa, which is much faster.</summary>
    Tf32,
}

/// <summary>How a run orders its ops. Both give the same results, to the bit.</summary>
public enum Engine
{
    // The order is that of skiff::Engine.

    /// <summary>One op at a time, each on all the threads that it can use.</summary>
    Sequential,
    /// <summary>
    /// Independent branches of the graph at the same time. It suits wide graphs of small ops.
    /// </summary>
    Parallel,
}

/// <summary>How much a message from a load or a save matters.</summary>
/// <remarks>The prefix keeps it apart from the <c>LogLevel</c> that ASP.NET imports.</remarks>
public enum SkiffLogLevel
{
    // The order is that of skiff::LogLevel.

    /// <summary>A fact about the model.</summary>
    Info,
    /// <summary>The model works, but perhaps not as was meant.</summary>
    Warning,
}
