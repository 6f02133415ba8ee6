namespace Skiff;

/// <summary>
/// A tensor's elements, in place. They stay valid until the lease is disposed of, even if the
/// tensor is disposed of or collected first.
/// </summary>
/// <remarks>
/// A span keeps nothing alive, so do not use one after its lease has ended. A
/// <see cref="TensorScope"/> ends no lease. The garbage collector ends one that is forgotten, once
/// its thread has eight newer ones open or has itself ended.
/// </remarks>
public sealed class TensorLease<T> : IDisposable where T : unmanaged
{
    private readonly LeasedMemory<T> _elements;
    private readonly bool _isReadOnly;

    internal TensorLease(Tensor tensor)
    {
        _isReadOnly = tensor.IsReadOnly;
        _elements = new LeasedMemory<T>(tensor.Handle, Native.TensorBytes(tensor));
    }

    /// <summary>The elements, in row-major order.</summary>
    public ReadOnlySpan<T> Span => _elements.GetSpan();

    /// <summary>The same, for asynchronous code.</summary>
    public ReadOnlyMemory<T> Memory => _elements.Memory;

    /// <summary>The same, to be written while no call is reading the tensor.</summary>
    /// <exception cref="InvalidArgumentException">The tensor is read-only.</exception>
    public Span<T> WritableSpan => _isReadOnly
        ? throw new InvalidArgumentException("the tensor is read-only; write to a clone of it")
        : _elements.GetSpan();

    /// <summary>Ends the lease. Later use throws <see cref="ObjectDisposedException"/>.</summary>
    public void Dispose() => ((IDisposable)_elements).Dispose();
}
