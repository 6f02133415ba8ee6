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

    /// <summary>
    /// Is told how the model was prepared, on the loading thread and before the load returns.
    /// </summary>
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

/// <summary>How much a message to <see cref="LoadOptions.Log"/> matters.</summary>
/// <remarks>The prefix keeps it apart from the <c>LogLevel</c> that ASP.NET imports.</remarks>
public enum SkiffLogLevel
{
    // The order is that of skiff::LogLevel.

    /// <summary>A fact about the model.</summary>
    Info,
    /// <summary>The model works, but perhaps not as was meant.</summary>
    Warning,
}
