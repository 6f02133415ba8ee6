using System.Buffers;
using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>
/// A dense, row-major array of up to nine dimensions, in native memory. No dimensions means one
/// element. Any number of threads may read a tensor at once.
/// </summary>
/// <remarks>
/// <para>
/// Elements are never converted: the wrong type or number of them throws
/// <see cref="InvalidArgumentException"/>, and <c>Ops.Cast</c> converts. To be read from .NET they
/// must take less than 2 GiB.
/// </para>
/// <para>
/// Dispose of a tensor, or make it inside a <see cref="TensorScope"/>. One that is forgotten is
/// freed when it is collected.
/// </para>
/// </remarks>
public sealed class Tensor : Variable, IDisposable
{
    private TensorHandle? _handle;
    private WeakReference<Tensor>? _weak;

    internal Tensor(TensorHandle handle) => _handle = handle;

    /// <summary>The type of the elements.</summary>
    public DataType DataType => Native.TensorDataType(this);

    /// <summary>The size of each dimension.</summary>
    public ReadOnlySpan<long> Shape => Native.TensorShape(this);

    /// <summary>The number of dimensions.</summary>
    public int Rank => Shape.Length;

    /// <summary>The number of elements.</summary>
    public long Length => Native.TensorSize(this);

    /// <summary>The offsets at each level; empty unless the tensor is ragged.</summary>
    /// <seealso cref="WithLod"/>
    public IReadOnlyList<long[]> Lod =>
    [
        .. Enumerable.Range(0, Native.TensorLodLevel(this))
            .Select(level => Native.TensorOffsets(this, level).ToArray()),
    ];

    /// <summary>Where the elements are, as <see cref="LoadOptions.Device"/> names it.</summary>
    public string Device => Native.TensorDevice(this);

    /// <summary>Whether it wraps a <see cref="ReadOnlyMemory{T}"/>.</summary>
    public bool IsReadOnly => Native.TensorIsReadOnly(this);

    /// <summary>
    /// Whether it stands for a value in a <see cref="GraphBuilder"/>'s graph. It then has a data
    /// type, but to ask for its shape or elements throws <see cref="InvalidArgumentException"/>.
    /// </summary>
    public bool IsSymbolic => Native.TensorIsSymbolic(this);

    internal TensorHandle Handle => _handle ?? throw new ObjectDisposedException(nameof(Tensor));

    /// <summary>The scope that will dispose of it, if any.</summary>
    internal TensorScope? Owner { get; set; }

    /// <summary>What a scope knows it by.</summary>
    internal WeakReference<Tensor> Weak => _weak ??= new(this);

    /// <summary>A tensor of zeros.</summary>
    public static Tensor Allocate(DataType dataType, ReadOnlySpan<long> shape) =>
        Allocate(dataType, shape, "cpu");

    /// <summary>A tensor of zeros on a device, named as for <see cref="CopyTo(string)"/>.</summary>
    public static Tensor Allocate(DataType dataType, ReadOnlySpan<long> shape, string device)
    {
        ArgumentNullException.ThrowIfNull(device);
        return Native.AllocateTensor(dataType, shape, device);
    }

    /// <summary>A copy of <paramref name="values"/>, which must fill the shape exactly.</summary>
    /// <typeparam name="T">One of the types that <see cref="Skiff.DataType"/> lists.</typeparam>
    public static Tensor Create<T>(ReadOnlySpan<T> values, ReadOnlySpan<long> shape)
        where T : unmanaged => FromBytes(DataTypes.Of<T>(), MemoryMarshal.AsBytes(values), shape);

    /// <inheritdoc cref="Create{T}(ReadOnlySpan{T}, ReadOnlySpan{long})"/>
    public static Tensor Create<T>(T[] values, ReadOnlySpan<long> shape) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(values);
        return Create(new ReadOnlySpan<T>(values), shape);
    }

    /// <summary>A tensor of any type, from its elements' bytes in the machine's order.</summary>
    public static Tensor FromBytes(
        DataType dataType, ReadOnlySpan<byte> bytes, ReadOnlySpan<long> shape) =>
        Native.TensorFromBytes(dataType, bytes, shape);

    /// <summary>
    /// A tensor over <paramref name="memory"/>, with no copy. It must fill the shape exactly, and
    /// stays pinned until the tensor is disposed of and no call or lease is using it.
    /// </summary>
    /// <typeparam name="T">One of the types that <see cref="Skiff.DataType"/> lists.</typeparam>
    public static Tensor Wrap<T>(Memory<T> memory, ReadOnlySpan<long> shape) where T : unmanaged =>
        Pin<T>(memory, readOnly: false, shape);

    /// <inheritdoc cref="Wrap{T}(Memory{T}, ReadOnlySpan{long})"/>
    public static Tensor Wrap<T>(ReadOnlyMemory<T> memory, ReadOnlySpan<long> shape)
        where T : unmanaged => Pin(memory, readOnly: true, shape);

    /// <inheritdoc cref="Wrap{T}(Memory{T}, ReadOnlySpan{long})"/>
    public static Tensor Wrap<T>(T[] memory, ReadOnlySpan<long> shape) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(memory);
        return Wrap(memory.AsMemory(), shape);
    }

    /// <summary>Reads a file in NumPy's .npy format.</summary>
    public static Tensor Load(string path)
    {
        ArgumentNullException.ThrowIfNull(path);
        return Native.LoadTensor(path);
    }

    /// <summary>Writes a file in NumPy's .npy format, which has no bfloat16.</summary>
    public void Save(string path)
    {
        ArgumentNullException.ThrowIfNull(path);
        Native.SaveTensor(this, path);
    }

    /// <summary>A tensor with a copy of the elements, which is disposed of separately.</summary>
    public Tensor Clone() => Native.CloneTensor(this);

    /// <summary>A copy on a device, named as for <see cref="LoadOptions.Device"/>.</summary>
    /// <remarks>
    /// Only the CPU's tensors can be read or written. An op that is given a tensor on a GPU runs
    /// there.
    /// </remarks>
    public Tensor CopyTo(string device)
    {
        ArgumentNullException.ThrowIfNull(device);
        return Native.CopyTensorTo(this, device);
    }

    /// <summary>A copy whose rows are split into sequences, for an input that has LoD.</summary>
    /// <param name="levels">
    /// Each lists offsets that start at zero and never fall: into the rows for the last level, and
    /// into the next level for any other.
    /// </param>
    public Tensor WithLod(params long[][] levels)
    {
        ArgumentNullException.ThrowIfNull(levels);
        long[] offsets = [.. levels.SelectMany(level => level)];
        return Native.RaggedTensor(this, Array.ConvertAll(levels, one => one.LongLength), offsets);
    }

    /// <summary>The elements in place, which must be <typeparamref name="T"/>.</summary>
    /// <returns>A lease, which keeps them alive until it is itself disposed of.</returns>
    public TensorLease<T> Lease<T>() where T : unmanaged
    {
        DataType wanted = DataTypes.Of<T>();
        if (DataType != wanted)
        {
            throw new InvalidArgumentException(
                $"the tensor holds {DataType.Name()}, not {wanted.Name()}");
        }
        return new TensorLease<T>(this);
    }

    /// <summary>A copy of the elements, which must be <typeparamref name="T"/>.</summary>
    public T[] ToArray<T>() where T : unmanaged
    {
        using var lease = Lease<T>();
        return lease.Span.ToArray();
    }

    /// <summary>Copies the elements to the start of <paramref name="destination"/>.</summary>
    /// <exception cref="ArgumentException">It is too short.</exception>
    public void CopyTo<T>(Span<T> destination) where T : unmanaged
    {
        using var lease = Lease<T>();
        lease.Span.CopyTo(destination);
    }

    /// <summary>
    /// Frees the tensor, as soon as no call or lease is using it. Later calls throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose()
    {
        Owner?.Remove(this);
        Interlocked.Exchange(ref _handle, null)?.Dispose();
    }

    /// <summary>
    /// The data type, the shape and the elements, shortened if they are many. It never throws.
    /// </summary>
    public override string ToString()
    {
        try
        {
            return Native.TensorText(this);
        }
        catch (ObjectDisposedException)
        {
            return "disposed tensor";
        }
    }

    private static unsafe Tensor Pin<T>(
        ReadOnlyMemory<T> memory, bool readOnly, ReadOnlySpan<long> shape) where T : unmanaged
    {
        MemoryHandle pin = memory.Pin();
        TensorHandle handle;
        try
        {
            var bytes = new Slice(pin.Pointer, (long)memory.Length * sizeof(T));
            handle = Native.WrapTensor(DataTypes.Of<T>(), bytes, readOnly, shape);
        }
        catch
        {
            pin.Dispose();
            throw;
        }
        handle.Own(pin);
        return Wire.ToTensor(handle);
    }
}
