// What the sources use of .NET 8, and .NET Standard 2.0 lacks.
using System.Collections.ObjectModel;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Skiff
{
    // Within this namespace it hides System's class.
    internal static class ArgumentNullException
    {
        public static void ThrowIfNull(
            object? argument, [CallerArgumentExpression(nameof(argument))] string? name = null) =>
            _ = argument ?? throw new System.ArgumentNullException(name);
    }

    internal static unsafe class NativeMemory
    {
        public static void* Alloc(nuint count, nuint size) =>
            (void*)Marshal.AllocHGlobal((nint)Math.Max(checked((long)(count * size)), 1));

        public static void Free(void* memory) => Marshal.FreeHGlobal((nint)memory);
    }

    internal static unsafe class Lacking
    {
        public static void GetBytes(this Encoding encoding, string text, Span<byte> bytes)
        {
            fixed (char* from = text)
            fixed (byte* to = bytes)
            {
                _ = to == null ? 0 : encoding.GetBytes(from, text.Length, to, bytes.Length);
            }
        }

        public static string GetString(this Encoding encoding, ReadOnlySpan<byte> bytes)
        {
            fixed (byte* from = bytes)
            {
                return from == null ? "" : encoding.GetString(from, bytes.Length);
            }
        }

        public static CancellationTokenRegistration UnsafeRegister(
            this CancellationToken token, Action<object?> callback, object? state) =>
            token.Register(callback, state);

        public static void UnsafeStart(this Thread thread) => thread.Start();

        public static ReadOnlyDictionary<TKey, TValue> AsReadOnly<TKey, TValue>(
            this Dictionary<TKey, TValue> entries) => new(entries);
    }
}

// The compiler looks for these two by name.
namespace System.Runtime.CompilerServices
{
    internal static class IsExternalInit;

    [AttributeUsage(AttributeTargets.Parameter)]
    internal sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
    {
        public string ParameterName { get; } = parameterName;
    }
}
