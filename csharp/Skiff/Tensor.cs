using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>
/// A dense, row-major array of up to nine dimensions, in native memory. No dimensions means one
/// element. Any number of threads may read a tensor at once.
/// </summary>
/// <remarks>
/// Elements are copied in and out, and must take less than 2 GiB. They are never converted: the
/// wrong type or number of them throws <see cref="InvalidArgumentException"/>, and <c>Ops.Cast</c>
/// converts. The garbage collector does not see a tensor's memory, so dispose of it; one that is
/// forgotten is freed when it is collected.
/// </remarks>
public sealed class Tensor : IDisposable
{
    internal Tensor(TensorHandle handle) => Handle = handle;

    /// <summary>The type of the elements.</summary>
    public DataType DataType => Native.TensorDataType(this);

    /// <summary>The size of each dimension.</summary>
    public ReadOnlySpan<long> Shape => Native.TensorShape(this);

    /// <summary>The number of dimensions.</summary>
    public int Rank => Shape.Length;

    /// <summary>The number of elements.</summary>
    public long Length => Native.TensorSize(this);

    internal TensorHandle Handle { get; }

    /// <summary>A tensor of zeros.</summary>
    public static Tensor Allocate(DataType dataType, ReadOnlySpan<long> shape) =>
        Native.AllocateTensor(dataType, shape);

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

    /// <summary>A copy of the elements, which must be <typeparamref name="T"/>.</summary>
    public T[] ToArray<T>() where T : unmanaged
    {
        using var call = new Call();
        return Elements<T>(call).ToArray();
    }

    /// <summary>Copies the elements to the start of <paramref name="destination"/>.</summary>
    /// <exception cref="ArgumentException">It is too short.</exception>
    public void CopyTo<T>(Span<T> destination) where T : unmanaged
    {
        using var call = new Call();
        Elements<T>(call).CopyTo(destination);
    }

    /// <summary>
    /// Frees the tensor, as soon as the calls that are using it have returned. Later ones throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose() => Handle.Dispose();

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

    // A span keeps nothing alive, so this one is valid only as long as `call`.
    private Span<T> Elements<T>(Call call) where T : unmanaged
    {
        DataType wanted = DataTypes.Of<T>();
        if (DataType != wanted)
        {
            throw new InvalidArgumentException(
                $"the tensor holds {DataType.Name()}, not {wanted.Name()}");
        }
        call.Borrow(this);
        return MemoryMarshal.Cast<byte, T>(Native.TensorBytes(this));
    }
}
