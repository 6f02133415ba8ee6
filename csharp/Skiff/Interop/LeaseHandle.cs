namespace Skiff;

/// <summary>Keeps a tensor's elements until it is disposed of, or is forgotten and collected.</summary>
/// <remarks>
/// The collector cannot see a span of native memory, but a span cannot leave its thread's stack. So
/// each thread keeps its newest open leases reachable, for the spans that it may have of them.
/// </remarks>
internal sealed class LeaseHandle : NativeHandle
{
    private const int KeptByEachThread = 8;

    [ThreadStatic]
    private static List<LeaseHandle>? t_newest;

    public LeaseHandle(TensorHandle tensor)
    {
        bool added = false;
        tensor.DangerousAddRef(ref added);
        Tensor = tensor;
        SetHandle(tensor.DangerousGetHandle());

        List<LeaseHandle> newest = t_newest ??= [];
        newest.RemoveAll(lease => lease.IsClosed);
        if (newest.Count == KeptByEachThread)
        {
            newest.RemoveAt(0);
        }
        newest.Add(this);
    }

    /// <summary>Null once the lease has ended, so that the list does not keep the tensor.</summary>
    public TensorHandle? Tensor { get; private set; }

    protected override void Free()
    {
        Tensor!.DangerousRelease();
        Tensor = null;
    }
}
