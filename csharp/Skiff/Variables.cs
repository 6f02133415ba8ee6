using System.Collections;

namespace Skiff;

/// <summary>
/// The contents of one of Paddle's combined files, such as a .pdiparams: variables in order, with no
/// names. The ops save_combine and load_combine write and read the same files.
/// </summary>
/// <remarks>The list owns its tensors: to dispose of it disposes of each one.</remarks>
public sealed class Variables : IReadOnlyList<Variable>, IDisposable
{
    private readonly IReadOnlyList<Variable> _variables;

    private Variables(IReadOnlyList<Variable> variables) => _variables = variables;

    /// <inheritdoc/>
    public int Count => _variables.Count;

    /// <inheritdoc/>
    public Variable this[int index] => _variables[index];

    /// <summary>Writes at least one variable, and makes any folders that are missing.</summary>
    /// <remarks>
    /// Tensors keep their LoD, may be on any device, and are not copied whole. However it ends, the
    /// file is the old one or the new.
    /// </remarks>
    public static void Save(
        string path, IReadOnlyList<Variable> variables, SaveVariablesOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        ArgumentNullException.ThrowIfNull(variables);
        Native.CombineToFile(path, variables, options);
    }

    /// <summary>What <see cref="Save"/> would write, which must be less than 2 GiB.</summary>
    public static byte[] SaveToBytes(
        IReadOnlyList<Variable> variables, SaveVariablesOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(variables);
        using var bytes = Native.CombineToBytes(variables, options);
        return bytes.ToArray<byte>();
    }

    /// <summary>Reads a combined file.</summary>
    /// <exception cref="DataLossException">
    /// It is damaged, or holds more or less than <see cref="LoadVariablesOptions.Kinds"/>.
    /// </exception>
    public static Variables Load(string path, LoadVariablesOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        return new(Native.VariablesFromFile(path, options));
    }

    /// <summary>Reads a combined file's contents, and keeps no reference to them.</summary>
    /// <inheritdoc cref="Load(string, LoadVariablesOptions)"/>
    public static Variables Load(ReadOnlySpan<byte> bytes, LoadVariablesOptions? options = null) =>
        new(Native.VariablesFromBytes(bytes, options));

    /// <summary>The tensor at <paramref name="index"/>.</summary>
    /// <exception cref="InvalidArgumentException">It is a vocabulary.</exception>
    public Tensor GetTensor(int index) => this[index] as Tensor
        ?? throw new InvalidArgumentException($"variable {index} is not a tensor");

    /// <summary>The vocabulary at <paramref name="index"/>.</summary>
    /// <exception cref="InvalidArgumentException">It is a tensor.</exception>
    public Vocabulary GetVocabulary(int index) => this[index] as Vocabulary
        ?? throw new InvalidArgumentException($"variable {index} is not a vocabulary");

    /// <inheritdoc/>
    public IEnumerator<Variable> GetEnumerator() => _variables.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Disposes of every tensor in the list.</summary>
    public void Dispose()
    {
        foreach (Tensor tensor in _variables.OfType<Tensor>())
        {
            tensor.Dispose();
        }
    }
}
