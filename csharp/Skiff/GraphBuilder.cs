namespace Skiff;

/// <summary>Makes a <see cref="Model"/> from calls of <see cref="Ops"/> and of other models.</summary>
/// <remarks>
/// A call with a symbolic tensor among its arguments is recorded instead of run, and its results
/// are symbolic. Any ordinary tensor in such a call is copied into the graph, as a constant. A model
/// that is called keeps its own options and shares its weights. Any number of threads may add to a
/// graph at once.
/// </remarks>
public sealed class GraphBuilder : IDisposable
{
    private GraphBuilderHandle? _handle = Native.MakeGraphBuilder();

    private GraphBuilderHandle Handle =>
        _handle ?? throw new ObjectDisposedException(nameof(GraphBuilder));

    /// <summary>Adds an input, after any others. Runs must keep to its data type and rank.</summary>
    /// <param name="name">Must be new, and not empty.</param>
    /// <param name="dataType">The type of its elements.</param>
    /// <param name="shape">The sizes are hints, with -1 for one that varies.</param>
    /// <returns>A symbolic tensor.</returns>
    public Tensor Input(string name, DataType dataType, ReadOnlySpan<long> shape)
    {
        ArgumentNullException.ThrowIfNull(name);
        return Native.AddGraphInput(Handle, name, dataType, shape);
    }

    /// <summary>Adds the gradient of a loss, summed over its elements, by each float input.</summary>
    /// <remarks>
    /// The gradient passes through the models that the graph calls. To train one, make inputs of its
    /// weights with <see cref="Model.WithParameters"/>.
    /// </remarks>
    /// <param name="loss">A symbolic tensor of this graph.</param>
    /// <param name="noGrad">
    /// An input among these gets no gradient, and nothing flows back through any other.
    /// </param>
    /// <returns>Symbolic tensors, under the inputs' names.</returns>
    /// <exception cref="UnimplementedException">Lists every op on the way that has no gradient.</exception>
    public IReadOnlyDictionary<string, Tensor> Backward(Tensor loss, params Tensor[] noGrad) =>
        Native.AddGradients(Handle, loss, noGrad);

    /// <summary>
    /// A model with all the inputs so far and these outputs. It outlives the builder, which can go
    /// on to build others.
    /// </summary>
    public Model Build(params (string Name, Tensor Tensor)[] outputs) => Build(outputs, null);

    /// <inheritdoc cref="Build(ValueTuple{string, Tensor}[])"/>
    public Model Build(
        IReadOnlyList<(string Name, Tensor Tensor)> outputs, LoadOptions? options = null)
    {
        var (names, tensors) = Wire.Unzip(outputs);
        using var log = new LogRelay(options?.Log);
        return log.Finish(Native.BuildModel(Handle, names, tensors, options, log.Monitor));
    }

    /// <summary>Frees the graph, once its symbolic tensors are disposed of too.</summary>
    public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();
}
