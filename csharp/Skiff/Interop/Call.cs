using System.Runtime.InteropServices;
using System.Text;

namespace Skiff;

/// <summary>
/// What one native call uses that P/Invoke cannot hold for it: the tensors in a list, and encoded
/// arguments. All of it stays valid until the call is disposed of.
/// </summary>
internal sealed unsafe class Call : IDisposable
{
    private Loan? _tensors;
    private List<nint>? _scratch;

#if !NET
    public Call() => Loader.Require();
#endif

    /// <summary>Returns the native tensor's address.</summary>
    public long Borrow(Tensor tensor) =>
        (_tensors ??= new()).Add(Wire.HandleOf(tensor)).DangerousGetHandle().ToInt64();

    public Slice BorrowAll(IReadOnlyList<Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(tensors);
        Slice addresses = Allocate<long>(tensors.Count);
        for (int i = 0; i < addresses.Count; i++)
        {
            addresses.AsSpan<long>()[i] = Borrow(tensors[i]);
        }
        return addresses;
    }

    public Slice FromBytes(ReadOnlySpan<byte> bytes)
    {
        Slice copy = Allocate<byte>(bytes.Length);
        bytes.CopyTo(copy.AsSpan<byte>());
        return copy;
    }

    public Slice FromText(string text)
    {
        ArgumentNullException.ThrowIfNull(text);
        Slice utf8 = Allocate<byte>(Encoding.UTF8.GetByteCount(text));
        Encoding.UTF8.GetBytes(text, utf8.AsSpan<byte>());
        return utf8;
    }

    public Slice FromTexts(ReadOnlySpan<string> texts)
    {
        Slice encoded = Allocate<Slice>(texts.Length);
        for (int i = 0; i < texts.Length; i++)
        {
            encoded.AsSpan<Slice>()[i] = FromText(texts[i]);
        }
        return encoded;
    }

    public void Dispose()
    {
        _tensors?.Dispose();
        _scratch?.ForEach(memory => NativeMemory.Free((void*)memory));
    }

    private Slice Allocate<T>(int count) where T : unmanaged
    {
        void* memory = NativeMemory.Alloc((nuint)count, (nuint)sizeof(T));
        (_scratch ??= []).Add((nint)memory);
        return new Slice(memory, count);
    }
}
