using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>
/// Owns a native object. P/Invoke counts the calls that use it, and the last user frees it.
/// </summary>
/// <remarks>
/// A handle may be released as a failed call returns. It therefore frees through
/// <see cref="NativePINVOKE"/>, since <see cref="Native"/> would take that call's failure.
/// </remarks>
internal abstract class NativeHandle() : SafeHandle(0, ownsHandle: true)
{
    private volatile bool _disposed;

    public sealed override bool IsInvalid => handle == 0;

    /// <summary>Unlike <c>IsClosed</c>, this is true while earlier calls are finishing.</summary>
    public bool IsDisposed => _disposed;

    protected sealed override void Dispose(bool disposing)
    {
        _disposed = true;
        base.Dispose(disposing);
    }
}

internal sealed class TensorHandle : NativeHandle
{
    /// <summary>Stands for an input that is left out; P/Invoke refuses a null handle.</summary>
    public static readonly TensorHandle None = new();

    protected override bool ReleaseHandle()
    {
        NativePINVOKE.FreeTensor(handle);
        return true;
    }
}

internal sealed class ModelHandle : NativeHandle
{
    protected override bool ReleaseHandle()
    {
        NativePINVOKE.FreeModel(handle);
        return true;
    }
}
