using System.Buffers;
using System.Runtime.InteropServices;

namespace Skiff;

/// <summary>
/// Owns a native object. P/Invoke and <see cref="Loan"/> count its users, and the last one frees it.
/// </summary>
/// <remarks>
/// A handle may be released as a failed call returns. It therefore frees through
/// <see cref="NativePINVOKE"/>, since <see cref="Native"/> would take that call's failure.
/// </remarks>
internal abstract class NativeHandle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    public sealed override bool IsInvalid => handle == IntPtr.Zero;

    protected abstract void Free();

    protected sealed override bool ReleaseHandle()
    {
        Free();
        return true;
    }
}

internal sealed class TensorHandle : NativeHandle
{
    /// <summary>Stands for an input that is left out; P/Invoke refuses a null handle.</summary>
    public static readonly TensorHandle None = new();

    private MemoryHandle _pin;

    public TensorHandle() { }

    public TensorHandle(nint address) => SetHandle(address);

    /// <summary>Whether the tensor wraps memory that only this handle keeps in place.</summary>
    public bool IsPinned { get; private set; }

    /// <summary>Takes the pin of the memory that the tensor wraps, until it is freed.</summary>
    public void Own(MemoryHandle pin) => (_pin, IsPinned) = (pin, true);

    protected override void Free()
    {
        NativePINVOKE.FreeTensor(handle);
        _pin.Dispose();
    }
}

internal sealed class ModelHandle : NativeHandle
{
    protected override void Free() => NativePINVOKE.FreeModel(handle);
}

internal sealed class GraphBuilderHandle : NativeHandle
{
    protected override void Free() => NativePINVOKE.FreeGraphBuilder(handle);
}

internal sealed class ScopeHandle : NativeHandle
{
    protected override void Free() => NativePINVOKE.FreeScope(handle);
}

internal sealed class OperatorHandle : NativeHandle
{
    protected override void Free() => NativePINVOKE.FreeOperator(handle);
}

internal sealed class MonitorHandle : NativeHandle
{
    /// <summary>Stands for no monitor.</summary>
    public static readonly MonitorHandle None = new();

    protected override void Free() => NativePINVOKE.FreeMonitor(handle);
}
