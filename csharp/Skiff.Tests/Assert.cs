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

    /// <summary>The call must throw a T whose message has each of the words.</summary>
    public static void Throws<T>(Action call, params string[] words) where T : Exception
    {
        try
        {
            call();
        }
        catch (T failure)
        {
            foreach (string word in words)
            {
                That(failure.Message.Contains(word), $"'{word}' is not in: {failure.Message}");
            }
            return;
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
