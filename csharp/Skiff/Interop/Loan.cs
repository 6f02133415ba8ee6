namespace Skiff;

/// <summary>Keeps native objects from being freed, even if their owners are disposed of.</summary>
internal sealed class Loan : IDisposable
{
    private List<NativeHandle>? _handles = [];

    /// <exception cref="ObjectDisposedException">The object is already freed.</exception>
    public T Add<T>(T handle) where T : NativeHandle
    {
        bool added = false;
        handle.DangerousAddRef(ref added);
        _handles!.Add(handle);
        return handle;
    }

    public void Dispose() =>
        Interlocked.Exchange(ref _handles, null)?.ForEach(handle => handle.DangerousRelease());
}
