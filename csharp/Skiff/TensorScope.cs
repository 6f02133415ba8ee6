namespace Skiff;

/// <summary>Disposes of all the tensors that are made while it is open, in one go.</summary>
/// <remarks>
/// Scopes nest, and a tensor belongs to the innermost one that is open. Like an
/// <see cref="AsyncLocal{T}"/>, a scope follows the code that opened it across <c>await</c> and into
/// the tasks and threads that it starts, and no other code sees it. It has nothing to do with a
/// <see cref="Scope"/>, which names variables.
/// </remarks>
/// <example>
/// <code>
/// using var scope = new TensorScope();
/// return scope.Keep(Ops.Softmax(Ops.Matmul(x, w)));
/// </code>
/// </example>
public sealed class TensorScope : IDisposable
{
    private const int FirstSweep = 1024;

    private static readonly AsyncLocal<TensorScope?> Current = new();

    private readonly TensorScope? _outer = Current.Value;
    // Weak, or a scope that never ends would keep them from the collector. This is also the lock of
    // the scope's state.
    private readonly HashSet<WeakReference<Tensor>> _tensors = [];
    private int _nextSweep = FirstSweep;
    private bool _ended;

    /// <summary>Opens a scope.</summary>
    public TensorScope() => Current.Value = this;

    /// <summary>
    /// Lets a tensor outlive this scope. It passes to the enclosing one or, if there is none, to the
    /// caller. A tensor that is not this scope's stays as it is.
    /// </summary>
    /// <returns><paramref name="tensor"/>.</returns>
    public Tensor Keep(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        if (_ended)
        {
            throw new ObjectDisposedException(nameof(TensorScope));
        }
        if (Remove(tensor))
        {
            _outer?.Add(tensor);
        }
        return tensor;
    }

    /// <summary>Keeps each tensor of a list, such as a run's <see cref="Outputs"/>.</summary>
    /// <returns><paramref name="tensors"/>.</returns>
    public T Keep<T>(T tensors) where T : IEnumerable<Tensor>
    {
        ArgumentNullException.ThrowIfNull(tensors);
        foreach (Tensor tensor in tensors)
        {
            Keep(tensor);
        }
        return tensors;
    }

    /// <summary>Keeps each tensor that was loaded from a file.</summary>
    /// <returns><paramref name="variables"/>.</returns>
    public Variables Keep(Variables variables)
    {
        ArgumentNullException.ThrowIfNull(variables);
        Keep(variables.OfType<Tensor>());
        return variables;
    }

    /// <summary>Ends the scope, and disposes of its tensors.</summary>
    public void Dispose()
    {
        Tensor?[] tensors;
        lock (_tensors)
        {
            _ended = true;
            tensors = [.. _tensors.Select(TargetOf)];
        }
        while (Current.Value is { _ended: true } innermost)
        {
            Current.Value = innermost._outer;
        }
        Array.ForEach(tensors, tensor => tensor?.Dispose());
    }

    /// <summary>Gives a new tensor to the innermost open scope, if there is one.</summary>
    internal static Tensor Track(Tensor tensor)
    {
        Current.Value?.Add(tensor);
        return tensor;
    }

    internal bool Remove(Tensor tensor)
    {
        lock (_tensors)
        {
            if (!_tensors.Remove(tensor.Weak))
            {
                return false;
            }
            tensor.Owner = null;
            return true;
        }
    }

    private static Tensor? TargetOf(WeakReference<Tensor> weak) =>
        weak.TryGetTarget(out Tensor? tensor) ? tensor : null;

    // A task can outlast the scope that started it, and then uses those around that one.
    private void Add(Tensor tensor)
    {
        lock (_tensors)
        {
            if (!_ended)
            {
                if (_tensors.Count >= _nextSweep)
                {
                    _tensors.RemoveWhere(weak => TargetOf(weak) is null);
                    _nextSweep = Math.Max(FirstSweep, 2 * _tensors.Count);
                }
                _tensors.Add(tensor.Weak);
                tensor.Owner = this;
                return;
            }
        }
        _outer?.Add(tensor);
    }
}
