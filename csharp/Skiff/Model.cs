namespace Skiff;

/// <summary>
/// A loaded model: its weights and its functions, of which it runs one. Any number of threads may
/// use it at once, and they share its weights.
/// </summary>
public sealed class Model : IDisposable
{
    private readonly ModelContents _contents;
    private ModelHandle? _handle;

    internal Model(ModelHandle handle, ModelContents? contents = null)
    {
        _handle = handle;
        _contents = contents ?? new(handle);
        CurrentFunction = Native.ModelFunction(handle);
        Inputs = Native.ModelInputs(handle);
        Outputs = Native.ModelOutputs(handle);
    }

    /// <summary>The names of its functions, sorted. Most models have only "forward".</summary>
    public IReadOnlyList<string> Functions => _contents.Functions;

    /// <summary>
    /// The function that this object runs and describes: by default "forward", or else the first.
    /// </summary>
    public string CurrentFunction { get; }

    /// <summary>What the model takes, in order.</summary>
    public IReadOnlyList<TensorInfo> Inputs { get; }

    /// <summary>What the model gives, in order.</summary>
    public IReadOnlyList<TensorInfo> Outputs { get; }

    /// <summary>
    /// The values that were saved beside its functions. Each is a long, a double, a string, or an
    /// <see cref="IReadOnlyList{T}"/> of one of those.
    /// </summary>
    public IReadOnlyDictionary<string, object> Properties => _contents.Properties;

    /// <summary>The vocabularies that are among its weights.</summary>
    public IReadOnlyDictionary<string, Vocabulary> Vocabularies => _contents.Vocabularies;

    /// <summary>
    /// The weights of all functions, sorted by name. A model that was built has none.
    /// </summary>
    public IReadOnlyList<TensorInfo> Parameters => _contents.Parameters;

    internal ModelHandle Handle => _handle ?? throw new ObjectDisposedException(nameof(Model));

    /// <summary>Loads a model in ONNX, or in either of Paddle's formats.</summary>
    /// <param name="path">
    /// A model's folder, its program file (.onnx, .pdmodel or .json), or that file's name without
    /// the extension. The file PREFIX.NAME.pdmodel or .json selects the function NAME.
    /// </param>
    /// <param name="options">Null gives the defaults.</param>
    /// <exception cref="NotFoundException">There is no model there.</exception>
    /// <exception cref="DataLossException">Its files are damaged, or do not match.</exception>
    /// <exception cref="UnimplementedException">Lists every op that Skiff lacks.</exception>
    public static Model Load(string path, LoadOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        using var log = new LogRelay(options?.Log);
        return log.Finish(Native.LoadModel(path, options, log.Monitor));
    }

    /// <summary>
    /// Loads from the contents of an ONNX file that holds its weights, and keeps no reference.
    /// </summary>
    public static Model Load(ReadOnlySpan<byte> onnx, LoadOptions? options = null) =>
        Load(onnx, ReadOnlySpan<byte>.Empty, options);

    /// <summary>
    /// Loads from a stream of an ONNX file that holds its weights, such as an embedded resource. It
    /// is read to its end and left open.
    /// </summary>
    public static Model Load(Stream onnx, LoadOptions? options = null) =>
        Load(onnx, Stream.Null, options);

    /// <summary>
    /// Loads from the contents of a model's two files, and keeps no reference to either.
    /// </summary>
    public static Model Load(
        ReadOnlySpan<byte> program, ReadOnlySpan<byte> weights, LoadOptions? options = null)
    {
        using var log = new LogRelay(options?.Log);
        return log.Finish(Native.ModelFromBytes(program, weights, options, log.Monitor));
    }

    /// <summary>
    /// Loads from streams of a model's two files, such as embedded resources. Each is read to its
    /// end and left open.
    /// </summary>
    public static Model Load(Stream program, Stream weights, LoadOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(program);
        ArgumentNullException.ThrowIfNull(weights);
        return Load(Streams.ReadToEnd(program).Span, Streams.ReadToEnd(weights).Span, options);
    }

    /// <summary>
    /// The same model, running another of its functions. It shares the weights, and is disposed of
    /// separately.
    /// </summary>
    /// <exception cref="NotFoundException">Lists the functions that there are.</exception>
    public Model Function(string name) => new(Native.ModelForFunction(Handle, name), _contents);

    /// <summary>A copy of a weight, as it was stored.</summary>
    /// <remarks>It needs <see cref="LoadOptions.KeepSource"/>.</remarks>
    /// <exception cref="NotFoundException">There is none of that name.</exception>
    /// <exception cref="DataLossException">Its file has been written to since loading.</exception>
    public Tensor Parameter(string name) => Native.ModelParameter(Handle, name);

    /// <summary>The same model with copies of these tensors as its weights of those names.</summary>
    /// <remarks>
    /// It is prepared anew, which takes about as long as loading, and is disposed of separately. It
    /// needs <see cref="LoadOptions.KeepSource"/>. If any tensor is symbolic, the result can only be
    /// run, which adds its ops to that graph.
    /// </remarks>
    /// <exception cref="NotFoundException">A name is no weight's.</exception>
    /// <exception cref="InvalidArgumentException">A tensor has another data type or shape.</exception>
    public Model WithParameters(params (string Name, Tensor Tensor)[] parameters)
    {
        var (names, tensors) = Wire.Unzip(parameters);
        return new(Native.ModelWithParameters(Handle, names, tensors));
    }

    /// <summary>Writes all functions, weights and properties as Paddle does.</summary>
    /// <remarks>
    /// However it ends, the files are the old model or the new one, or loading refuses them. It
    /// needs <see cref="LoadOptions.KeepSource"/>.
    /// </remarks>
    /// <param name="prefix">The files are named after it. Missing folders are made.</param>
    /// <param name="options">Null gives the defaults.</param>
    /// <exception cref="UnimplementedException">
    /// Lists every op that the format cannot express.
    /// </exception>
    public void Save(string prefix, SaveOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(prefix);
        using var log = new LogRelay(options?.Log);
        Native.SaveModel(Handle, prefix, options, log.Monitor);
        log.Replay();
    }

    /// <summary>Runs the model on inputs given by name, which it never writes.</summary>
    /// <remarks>
    /// If any input is symbolic, the call is recorded in its <see cref="GraphBuilder"/> instead.
    /// </remarks>
    /// <returns>
    /// Results that are the caller's to dispose of: they outlive later runs, and the model.
    /// </returns>
    /// <exception cref="InvalidArgumentException">
    /// A name, data type, rank or size is wrong.
    /// </exception>
    public Outputs Run(params (string Name, Tensor Tensor)[] inputs) => Run(inputs, null);

    /// <summary>Runs the model on inputs in the order of <see cref="Inputs"/>.</summary>
    /// <inheritdoc cref="Run(ValueTuple{string, Tensor}[])"/>
    public Outputs Run(params Tensor[] inputs) => Run(inputs, options: null);

    /// <summary>Runs a model that takes no inputs.</summary>
    /// <inheritdoc cref="Run(Tensor[])"/>
    public Outputs Run() => Run(Array.Empty<Tensor>());

    /// <summary>Runs the model on inputs given by name, until it ends or is stopped.</summary>
    /// <remarks>The run looks at the token and the timeout before each op.</remarks>
    /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
    /// <exception cref="DeadlineExceededException">The timeout passed.</exception>
    /// <inheritdoc cref="Run(ValueTuple{string, Tensor}[])"/>
    public Outputs Run(
        IReadOnlyList<(string Name, Tensor Tensor)> inputs,
        RunOptions? options = null,
        CancellationToken cancellationToken = default) =>
        RunRequest.ByName(inputs, options, cancellationToken).Run(Handle, Outputs);

    /// <summary>Runs the model on inputs given by position, until it ends or is stopped.</summary>
    /// <inheritdoc cref="Run(IReadOnlyList{ValueTuple{string, Tensor}}, RunOptions, CancellationToken)"/>
    public Outputs Run(
        IReadOnlyList<Tensor> inputs,
        RunOptions? options = null,
        CancellationToken cancellationToken = default) =>
        RunRequest.ByPosition(inputs, options, cancellationToken).Run(Handle, Outputs);

    /// <summary>Runs the model on the thread pool, on inputs given by name.</summary>
    /// <remarks>
    /// The model and the inputs may be disposed of as soon as this returns. The inputs' elements
    /// must not change until the task ends.
    /// </remarks>
    /// <inheritdoc cref="Run(IReadOnlyList{ValueTuple{string, Tensor}}, RunOptions, CancellationToken)"/>
    public Task<Outputs> RunAsync(
        IReadOnlyList<(string Name, Tensor Tensor)> inputs,
        RunOptions? options = null,
        CancellationToken cancellationToken = default) =>
        Submit(RunRequest.ByName(inputs, options, cancellationToken));

    /// <summary>Runs the model on the thread pool, on inputs given by position.</summary>
    /// <inheritdoc cref="RunAsync(IReadOnlyList{ValueTuple{string, Tensor}}, RunOptions, CancellationToken)"/>
    public Task<Outputs> RunAsync(
        IReadOnlyList<Tensor> inputs,
        RunOptions? options = null,
        CancellationToken cancellationToken = default) =>
        Submit(RunRequest.ByPosition(inputs, options, cancellationToken));

    /// <summary>
    /// A model keeps the working memory of its largest run, for each run that has been under way at
    /// once. This gives back all that is not in use; later runs allocate it again.
    /// </summary>
    public void ReleaseIdleMemory() => Native.ReleaseIdleMemory(Handle);

    /// <summary>
    /// Frees the model, as soon as the runs that are under way have finished. Later runs throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();

    /// <summary>The inputs and the outputs.</summary>
    public override string ToString() =>
        $"Model [{string.Join(", ", Inputs)}] -> [{string.Join(", ", Outputs)}]";

    // All before the await runs on the caller's thread, so the loan precedes any disposal.
    private async Task<Outputs> Submit(RunRequest request)
    {
        using var loan = new Loan();
        ModelHandle model = loan.Add(Handle);
        RunRequest held = request.HeldBy(loan);
        return await Task.Run(() => held.Run(model, Outputs), held.Cancellation)
            .ConfigureAwait(false);
    }
}
