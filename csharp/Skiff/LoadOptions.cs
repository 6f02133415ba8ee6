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
}
