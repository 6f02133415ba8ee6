using System.Runtime.InteropServices;
using System.Text;

namespace Skiff;

/// <summary>The managed half of SWIG's typemaps; bindings/csharp/wire.h is the other.</summary>
internal static unsafe class Wire
{
    public const long NanosecondsPerTick = 100;

    /// <summary>Throws if the native call that this thread has just made failed.</summary>
    public static void ThrowIfFailed()
    {
        int code;
        if (TakeFailure(&code) is { Count: >= 0 } message)
        {
            throw SkiffException.FromNative(code, message.ToText());
        }
    }

    public static T Checked<T>(T result)
    {
        ThrowIfFailed();
        return result;
    }

    public static T Defined<T>(T value) where T : struct, Enum => Members<T>.All.Contains(value)
        ? value
        : throw new InvalidArgumentException($"{value} is not a {typeof(T).Name}");

    public static TensorHandle HandleOf(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return tensor.Handle;
    }

    public static TensorHandle HandleIfGiven(Tensor? tensor) =>
        tensor is null ? TensorHandle.None : HandleOf(tensor);

    /// <summary>Named tensors cross as two lists.</summary>
    public static (string[] Names, Tensor[] Tensors) Unzip(IReadOnlyList<(string, Tensor)> named)
    {
        ArgumentNullException.ThrowIfNull(named);
        var (names, tensors) = (new string[named.Count], new Tensor[named.Count]);
        for (int i = 0; i < names.Length; i++)
        {
            (names[i], tensors[i]) = named[i];
        }
        return (names, tensors);
    }

    /// <summary>Takes the elements of a copy that native code made, and frees it.</summary>
    public static T[] ToArray<T>(Slice copy) where T : unmanaged
    {
        try
        {
            return copy.AsSpan<T>().ToArray();
        }
        finally
        {
            FreeCopy(copy.Data);
        }
    }

    public static string ToText(Slice copy) => Encoding.UTF8.GetString(ToArray<byte>(copy));

    public static string[] ToTexts(Slice copy)
    {
        try
        {
            return Array.ConvertAll(copy.AsSpan<Slice>().ToArray(), text => text.ToText());
        }
        finally
        {
            FreeCopy(copy.Data);
        }
    }

    public static Tensor ToTensor(TensorHandle handle) =>
        TensorScope.Track(new Tensor(Reclaimer.AfterMaking(handle)));

    public static Tensor[] ToTensors(Slice copy) => Array.ConvertAll(ToArray<long>(copy), Adopt);

    /// <summary>A zero follows the addresses of each group.</summary>
    public static List<List<Tensor>> ToTensorGroups(Slice copy)
    {
        List<List<Tensor>> groups = [];
        List<Tensor> group = [];
        foreach (long address in ToArray<long>(copy))
        {
            if (address != 0)
            {
                group.Add(Adopt(address));
            }
            else
            {
                groups.Add(group);
                group = [];
            }
        }
        return groups;
    }

    public static Tensor Adopt(long address) => ToTensor(new TensorHandle((nint)address));

    [DllImport(NativePackage.Library, EntryPoint = "CSharp_Skiff_TakeFailure")]
    private static extern Slice TakeFailure(int* code);

    [DllImport(NativePackage.Library, EntryPoint = "CSharp_Skiff_FreeCopy")]
    private static extern void FreeCopy(void* data);

    private static class Members<T> where T : struct, Enum
    {
#if NET
        public static readonly HashSet<T> All = [.. Enum.GetValues<T>()];
#else
        public static readonly HashSet<T> All = [.. (T[])Enum.GetValues(typeof(T))];
#endif
    }
}
