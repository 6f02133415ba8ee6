using System.Collections;

namespace Skiff;

/// <summary>A list of results, which owns them: to dispose of it disposes of each one.</summary>
public class TensorList : IReadOnlyList<Tensor>, IDisposable
{
    private readonly IReadOnlyList<Tensor> _tensors;

    internal TensorList(IReadOnlyList<Tensor> tensors) => _tensors = tensors;

    /// <inheritdoc/>
    public int Count => _tensors.Count;

    /// <inheritdoc/>
    public Tensor this[int index] => _tensors[index];

    /// <inheritdoc/>
    public IEnumerator<Tensor> GetEnumerator() => _tensors.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Disposes of every tensor in the list.</summary>
    public void Dispose()
    {
        foreach (Tensor tensor in _tensors)
        {
            tensor.Dispose();
        }
    }
}
