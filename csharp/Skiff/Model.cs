namespace Skiff;

/// <summary>
/// A loaded model. Any number of threads may run it at once, and they share its weights.
/// </summary>
public sealed class Model : IDisposable
{
    internal Model(ModelHandle handle)
    {
        Handle = handle;
        Inputs = Ports(0, Native.InputCount(this));
        Outputs = Ports(Inputs.Count, Native.OutputCount(this));
    }

    /// <summary>What the model takes, in order.</summary>
    public IReadOnlyList<TensorInfo> Inputs { get; }

    /// <summary>What the model gives, in order.</summary>
    public IReadOnlyList<TensorInfo> Outputs { get; }

    internal ModelHandle Handle { get; }

    /// <summary>Loads a model in either of Paddle's formats.</summary>
    /// <param name="path">
    /// A model's folder, its program file (.pdmodel or .json), or that file's name without the
    /// extension.
    /// </param>
    /// <param name="options">Null gives the defaults.</param>
    /// <exception cref="NotFoundException">There is no model there.</exception>
    /// <exception cref="DataLossException">Its files are damaged, or do not match.</exception>
    /// <exception cref="UnimplementedException">Lists every op that Skiff lacks.</exception>
    public static Model Load(string path, LoadOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        options ??= new();
        return Native.LoadModel(path, options.Device, options.Threads, options.Optimize);
    }

    /// <summary>
    /// Loads from the contents of a model's two files, and keeps no reference to either.
    /// </summary>
    public static Model Load(
        ReadOnlySpan<byte> program, ReadOnlySpan<byte> weights, LoadOptions? options = null)
    {
        options ??= new();
        return Native.ModelFromBytes(
            program, weights, options.Device, options.Threads, options.Optimize);
    }

    /// <summary>Runs the model on inputs given by name, which it never writes.</summary>
    /// <returns>
    /// Results that are the caller's to dispose of: they outlive later runs, and the model.
    /// </returns>
    /// <exception cref="InvalidArgumentException">
    /// A name, data type, rank or size is wrong.
    /// </exception>
    public Outputs Run(params (string Name, Tensor Tensor)[] inputs)
    {
        ArgumentNullException.ThrowIfNull(inputs);
        return Run(
            Array.ConvertAll(inputs, input => input.Name),
            Array.ConvertAll(inputs, input => input.Tensor));
    }

    /// <inheritdoc cref="Run(ValueTuple{string, Tensor}[])"/>
    public Outputs Run(IReadOnlyDictionary<string, Tensor> inputs)
    {
        ArgumentNullException.ThrowIfNull(inputs);
        return Run(inputs.Select(input => (input.Key, input.Value)).ToArray());
    }

    /// <summary>Runs the model on inputs in the order of <see cref="Inputs"/>.</summary>
    /// <inheritdoc cref="Run(ValueTuple{string, Tensor}[])"/>
    public Outputs Run(params Tensor[] inputs) => Run(names: [], inputs);

    /// <summary>Runs a model that takes no inputs.</summary>
    /// <inheritdoc cref="Run(Tensor[])"/>
    public Outputs Run() => Run(names: [], inputs: []);

    /// <inheritdoc cref="Run(Tensor[])"/>
    public Outputs Run(IReadOnlyList<Tensor> inputs) => Run(names: [], inputs);

    /// <summary>
    /// Frees the model, as soon as the runs that are under way have finished. Later runs throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose() => Handle.Dispose();

    /// <summary>The inputs and the outputs.</summary>
    public override string ToString() =>
        $"Model [{string.Join(", ", Inputs)}] -> [{string.Join(", ", Outputs)}]";

    private Outputs Run(ReadOnlySpan<string> names, IReadOnlyList<Tensor> inputs) =>
        new(Outputs, Native.RunModel(this, names, inputs));

    private IReadOnlyList<TensorInfo> Ports(int first, int count) =>
        [.. Enumerable.Range(first, count).Select(Port)];

    private TensorInfo Port(int port) => new(
        Native.PortName(this, port), Native.PortDataType(this, port), Native.PortShape(this, port));
}
