using System.Text;

namespace Skiff;

/// <summary>An array that does not move, of elements whose type both sides know.</summary>
internal readonly unsafe struct Slice(void* data, long count)
{
    public readonly void* Data = data;
    public readonly long Count = count;

    public Span<T> AsSpan<T>() where T : unmanaged => new(Data, checked((int)Count));

    public string ToText() => Encoding.UTF8.GetString(AsSpan<byte>());
}
