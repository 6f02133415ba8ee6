using System.Buffers;

namespace Skiff;

/// <summary>A tensor's elements, held until this is disposed of.</summary>
internal sealed unsafe class LeasedMemory<T> : MemoryManager<T> where T : unmanaged
{
    private readonly Loan _loan = new();
    private readonly TensorHandle _tensor;
    private readonly Slice _bytes;

    public LeasedMemory(TensorHandle tensor, Slice bytes) =>
        (_tensor, _bytes) = (_loan.Add(tensor), bytes);

    public override Span<T> GetSpan() => _loan.HasEnded
        ? throw new ObjectDisposedException(nameof(TensorLease<T>))
        : new(_bytes.Data, (int)(_bytes.Count / sizeof(T)));

    // Each pin holds the elements for itself, so it may outlast the lease.
    public override MemoryHandle Pin(int elementIndex = 0)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)elementIndex, (uint)GetSpan().Length);
        return new((T*)_bytes.Data + elementIndex, pinnable: new LeasedMemory<T>(_tensor, _bytes));
    }

    public override void Unpin() => _loan.Dispose();

    protected override void Dispose(bool disposing) => _loan.Dispose();
}
