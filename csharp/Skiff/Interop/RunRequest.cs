namespace Skiff;

/// <summary>One run of a model. Its timeout counts from when this is made.</summary>
/// <param name="Names">One for each of the tensors, or none if they go by position.</param>
/// <param name="Tensors">The inputs.</param>
/// <param name="Options">Null gives the defaults.</param>
/// <param name="Cancellation">Stops the run before its next op.</param>
internal readonly record struct RunRequest(
    string[] Names,
    IReadOnlyList<Tensor> Tensors,
    RunOptions? Options,
    CancellationToken Cancellation)
{
    private readonly RunLimits _limits = new(Options, Cancellation);

    public static RunRequest ByPosition(
        IReadOnlyList<Tensor> inputs, RunOptions? options, CancellationToken cancellation)
    {
        ArgumentNullException.ThrowIfNull(inputs);
        return new([], inputs, options, cancellation);
    }

    public static RunRequest ByName(
        IReadOnlyList<(string, Tensor)> inputs, RunOptions? options, CancellationToken cancellation)
    {
        var (names, tensors) = Wire.Unzip(inputs);
        return new(names, tensors, options, cancellation);
    }

    /// <summary>The same run, on inputs that stay usable for as long as the loan lasts.</summary>
    public RunRequest HeldBy(Loan loan) => this with
    {
        Tensors = [.. Tensors.Select(tensor => new Tensor(loan.Add(Wire.HandleOf(tensor))))],
    };

    public Outputs Run(ModelHandle model, IReadOnlyList<TensorInfo> infos)
    {
        bool profile = Options is { Profile: true };
        using var watch = new RunWatch(_limits);
        try
        {
            var results = Native.RunModel(model, Names, Tensors, Options, profile,
                watch.NanosecondsLeft, watch.Monitor);
            return new Outputs(infos, results, profile ? Native.RunProfile(watch.Monitor!) : []);
        }
        catch (OperationCanceledException stopped)
        {
            throw watch.WithToken(stopped);
        }
    }
}
