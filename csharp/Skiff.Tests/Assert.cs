namespace Skiff.Tests;

internal sealed class AssertionException(string message) : Exception(message);

internal static class Assert
{
    public static void Equal<T>(T expected, T actual) =>
        That(Equals(expected, actual), $"expected {expected}, found {actual}");

    public static void Same<T>(ReadOnlySpan<T> expected, ReadOnlySpan<T> actual)
    {
        Equal(expected.Length, actual.Length);
        int at = expected.CommonPrefixLength(actual);
        if (at < expected.Length)
        {
            throw new AssertionException($"at {at}, expected {expected[at]}, found {actual[at]}");
        }
    }

    public static void Near(float[] expected, Tensor actual)
    {
        Equal(expected.Length, actual.Length);
        foreach (var (wanted, found) in expected.Zip(actual.ToArray<float>()))
        {
            That(Math.Abs(wanted - found) <= 1e-5f, $"expected {wanted}, found {found}");
        }
    }

    public static void Below(long limit, long actual, string what) =>
        That(actual < limit, $"{what} is {actual}, not below {limit}");

    public static void Has(string text, params string[] words)
    {
        foreach (string word in words)
        {
            That(text.Contains(word), $"'{word}' is not in: {text}");
        }
    }

    public static void Disposed(Tensor tensor) =>
        Throws<ObjectDisposedException>(() => _ = tensor.DataType, "Tensor");

    /// <summary>The call must throw a T whose message has each of the words.</summary>
    public static T Throws<T>(Action call, params string[] words) where T : Exception
    {
        try
        {
            call();
        }
        catch (T failure)
        {
            Has(failure.Message, words);
            return failure;
        }
        throw new AssertionException($"expected {typeof(T).Name}");
    }

    private static void That(bool condition, string message)
    {
        if (!condition)
        {
            throw new AssertionException(message);
        }
    }
}
