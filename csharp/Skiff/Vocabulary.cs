using System.Collections;
using System.Text;

namespace Skiff;

/// <summary>The id of each token. It never changes, and holds no native memory.</summary>
public sealed class Vocabulary : Variable, IReadOnlyDictionary<string, int>
{
    private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

    private readonly Dictionary<string, int> _ids;

    internal Vocabulary(Dictionary<string, int> ids) => _ids = ids;

    /// <inheritdoc/>
    public int Count => _ids.Count;

    /// <summary>The tokens.</summary>
    public IEnumerable<string> Keys => _ids.Keys;

    /// <summary>The ids.</summary>
    public IEnumerable<int> Values => _ids.Values;

    /// <inheritdoc/>
    public int this[string key] => _ids[key];

    /// <summary>A copy of <paramref name="ids"/>.</summary>
    /// <exception cref="InvalidArgumentException">
    /// A token is given twice, or has half of a surrogate pair, which UTF-8 cannot hold.
    /// </exception>
    public static Vocabulary Create(IEnumerable<KeyValuePair<string, int>> ids)
    {
        ArgumentNullException.ThrowIfNull(ids);
        Dictionary<string, int> copy = [];
        foreach (var (token, id) in ids.Select(entry => (entry.Key, entry.Value)))
        {
            try
            {
                _ = Strict.GetByteCount(token);
            }
            catch (EncoderFallbackException)
            {
                throw new InvalidArgumentException(FormattableString.Invariant(
                    $"the token with id {id} has half of a surrogate pair"));
            }
            if (copy.ContainsKey(token))
            {
                throw new InvalidArgumentException($"the token '{token}' is given twice");
            }
            copy[token] = id;
        }
        return new Vocabulary(copy);
    }

    /// <inheritdoc/>
    public bool ContainsKey(string key) => _ids.ContainsKey(key);

    /// <inheritdoc/>
    public bool TryGetValue(string key, out int value) => _ids.TryGetValue(key, out value);

    /// <inheritdoc/>
    public IEnumerator<KeyValuePair<string, int>> GetEnumerator() => _ids.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
