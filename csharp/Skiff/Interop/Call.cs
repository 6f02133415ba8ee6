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

    public Slice BorrowAll(IReadOnlyList<Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(tensors);
        Slice addresses = Allocate<long>(tensors.Count);
        _tensors ??= new();
        for (int i = 0; i < addresses.Count; i++)
        {
            addresses.AsSpan<long>()[i] = _tensors.Add(Wire.HandleOf(tensors[i])).DangerousGetHandle();
        }
        return addresses;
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
