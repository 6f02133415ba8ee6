using System.Buffers;

namespace Skiff;

/// <summary>A tensor's elements, held until this is disposed of or collected.</summary>
internal sealed unsafe class LeasedMemory<T>(TensorHandle tensor, Slice bytes) : MemoryManager<T>
    where T : unmanaged
{
    private readonly LeaseHandle _lease = new(tensor);

    private TensorHandle Tensor =>
        _lease.Tensor ?? throw new ObjectDisposedException(nameof(TensorLease<T>));

    public override Span<T> GetSpan()
    {
        _ = Tensor;
        return new(bytes.Data, (int)(bytes.Count / sizeof(T)));
    }

    // Each pin holds the elements for itself, so it may outlast the lease.
    public override MemoryHandle Pin(int elementIndex = 0)
    {
        _ = GetSpan().Slice(elementIndex); // This checks the index.
        return new((T*)bytes.Data + elementIndex, pinnable: new LeasedMemory<T>(Tensor, bytes));
    }

    public override void Unpin() => _lease.Dispose();

    protected override void Dispose(bool disposing) => _lease.Dispose();
}
