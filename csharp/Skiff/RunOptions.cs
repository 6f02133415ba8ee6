namespace Skiff;

/// <summary>How one run is to go. Any number of runs may share the same options.</summary>
public sealed record RunOptions
{
    /// <summary>
    /// How long the run may take, counted from the call. Once that has passed, the run throws
    /// <see cref="DeadlineExceededException"/> before its next op. Null, the default, and
    /// <see cref="System.Threading.Timeout.InfiniteTimeSpan"/> set no limit.
    /// </summary>
    public TimeSpan? Timeout { get; init; }

    /// <summary>Whether to time each op, for <see cref="Outputs.Profile"/>.</summary>
    public bool Profile { get; init; }

    /// <summary>Where the results are to be, wherever the model runs.</summary>
    public string OutputDevice { get; init; } = "cpu";
}
