using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Skiff.Tests;

/// <summary>Wrapped memory, and leases.</summary>
internal static class InPlaceTests
{
    public static void WrapsASliceWithoutCopying()
    {
        int[] values = [0, 1, 2, 3];
        using var tensor = Tensor.Wrap(values.AsMemory(1, 2), [2]);
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
        values[1] = 10;
        using var lease = tensor.Lease<int>();
        lease.WritableSpan[1] = 20;
        Assert.Equal("int32[2] [10, 20]", tensor.ToString());
        Assert.Same<int>([0, 10, 20, 3], values);
    }

    public static void ReadOnlyMemoryIsNeverWritten()
    {
        using var tensor = Tensor.Wrap(new ReadOnlyMemory<int>([1, 2]), [2]);
        using var lease = tensor.Lease<int>();
        Assert.Same([1, 2], lease.Span);
        Assert.Throws<InvalidArgumentException>(() => lease.WritableSpan.Clear(), "read-only");
        using var clone = tensor.Clone();
        Assert.Equal((true, false), (tensor.IsReadOnly, clone.IsReadOnly));
    }

    public static void AResultNeverSharesWrappedMemory()
    {
        using var scope = new TensorScope();
        using var identity = Networks.Of([2], x => x);
        float[] values = [1, 2];
        var wrapped = Tensor.Wrap(values, [2]);
        Tensor[] results = [Ops.Reshape(wrapped, [1, 2]), identity.Run(wrapped)[0]];
        Array.Clear(values);
        Array.ForEach(results, result => Assert.Near([1, 2], result));
    }

    public static void MemoryStaysPinnedUntilItsLastUserEnds()
    {
        using var memory = new CountedPins(offset: 0);
        var tensor = Tensor.Wrap(memory.Memory, [2]);
        var lease = tensor.Lease<float>();
        var second = Tensor.Wrap(lease.Memory[1..], [1]);
        tensor.Dispose();
        lease.Dispose();
        lease.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _ = lease.Span.Length, "TensorLease");
        memory.GetSpan()[1] = 7;
        Assert.Near([7], second);
        Assert.Equal(1, memory.Pins);
        second.Dispose();
        Assert.Equal(0, memory.Pins);
    }

    public static void MemoryThatDoesNotFitIsRefusedAndUnpinned()
    {
        using var odd = new CountedPins(offset: 1);
        Assert.Throws<InvalidArgumentException>(() => Tensor.Wrap(odd.Memory, [2]), "multiple of 4");
        Assert.Throws<InvalidArgumentException>(() => Tensor.Wrap(odd.Memory, [3]), "float32[3]");
        Assert.Equal(0, odd.Pins);
        using var empty = Tensor.Wrap(Memory<float>.Empty, [0]);
        Assert.Near([], empty);
    }

    // The block is so large that to free it unmaps it, and a read would then crash.
    [InOwnProcess]
    public static void ASpanOutlivesItsDroppedTensorAndLease()
    {
        ReadOnlySpan<float> span = SpanOfDropped(out WeakReference tensor);
        using var other = Tensor.Create<float>([1], [1]);
        for (int i = 0; i < 100; i++)
        {
            other.Lease<float>().Dispose();
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
        Assert.Equal(false, tensor.IsAlive);
        Assert.Equal(-1, span.IndexOfAnyExcept(7));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ReadOnlySpan<float> SpanOfDropped(out WeakReference weak)
    {
        var tensor = Ops.Full([16 << 20], 7);
        weak = new WeakReference(tensor);
        return tensor.Lease<float>().Span;
    }

    /// <summary>Two floats, at an offset in bytes from an aligned address.</summary>
    private sealed unsafe class CountedPins(int offset) : MemoryManager<float>
    {
        private readonly byte* _block = (byte*)NativeMemory.AllocZeroed(16);

        public int Pins { get; private set; }

        public override Span<float> GetSpan() => new(_block + offset, 2);

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            Pins++;
            return new((float*)(_block + offset) + elementIndex, pinnable: this);
        }

        public override void Unpin() => Pins--;

        protected override void Dispose(bool disposing) => NativeMemory.Free(_block);
    }
}
