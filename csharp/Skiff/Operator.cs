namespace Skiff;

/// <summary>An op that reads and writes the variables of a <see cref="Scope"/>.</summary>
/// <remarks>
/// Any number of threads may use it at once. It is compiled once for each device, and each set of
/// input data types and ranks.
/// </remarks>
public sealed class Operator : IDisposable
{
    private OperatorHandle? _handle;

    /// <summary>Checks the description against the op's schema.</summary>
    /// <exception cref="NotFoundException">There is no such op.</exception>
    /// <exception cref="InvalidArgumentException">
    /// Names a slot or an attribute that is unknown, missing or wrong.
    /// </exception>
    public Operator(OpDesc desc)
    {
        ArgumentNullException.ThrowIfNull(desc);
        _handle = Native.MakeOperator(desc);
    }

    /// <summary>A copy of its description, with numbers as long or double.</summary>
    public OpDesc Desc => Native.OperatorDesc(Handle);

    /// <summary>The op's name in the op reference.</summary>
    public string Name => Native.OperatorName(Handle);

    private OperatorHandle Handle => _handle ?? throw new ObjectDisposedException(nameof(Operator));

    /// <summary>The tensors that a run would write, in the order of the op's outputs.</summary>
    /// <remarks>
    /// It writes nothing, and computes nothing but the values that shapes depend on. It throws as
    /// <see cref="Run"/> does.
    /// </remarks>
    public IReadOnlyList<TensorInfo> InferShapes(Scope scope)
    {
        ArgumentNullException.ThrowIfNull(scope);
        return Native.InferShapes(Handle, scope.Handle);
    }

    /// <summary>
    /// Runs on a device, wherever the inputs are, and sets the outputs as new tensors on that device.
    /// A run that throws sets nothing.
    /// </summary>
    /// <param name="scope">Gets the outputs, even if an ancestor has those names.</param>
    /// <param name="device">As for <see cref="LoadOptions.Device"/>.</param>
    /// <exception cref="NotFoundException">An input is not in the scope.</exception>
    /// <exception cref="InvalidArgumentException">An input does not suit the op.</exception>
    public void Run(Scope scope, string device = "cpu")
    {
        ArgumentNullException.ThrowIfNull(scope);
        Reclaimer.CollectIfDue();
        Native.RunOperator(Handle, scope.Handle, device);
    }

    /// <summary>Such as <c>scale(x = a; bias = 1.5) -> (out = b)</c>.</summary>
    /// <param name="scope">With one, each variable has its data type and shape.</param>
    public string DebugString(Scope? scope = null) =>
        scope is null ? Native.OperatorText(Handle) : Native.OperatorTextIn(Handle, scope.Handle);

    /// <summary>
    /// Frees the operator, as soon as the runs that are under way have finished. Later calls throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();

    /// <summary>As <see cref="DebugString"/>, but it never throws.</summary>
    public override string ToString()
    {
        try
        {
            return DebugString();
        }
        catch (ObjectDisposedException)
        {
            return "disposed operator";
        }
    }
}
