namespace Skiff;

/// <summary>
/// Variables by name, for <see cref="Operator"/>s to read and write. A name that a scope lacks is
/// looked up in its parent, and so on; writes never reach a parent.
/// </summary>
/// <remarks>
/// Any number of threads may use a scope at once: each call sees a variable as it was before a write
/// or after it. Each tensor and scope that it returns is the caller's to dispose of, and stays valid
/// whatever happens to this one.
/// </remarks>
public sealed class Scope : IDisposable
{
    private ScopeHandle? _handle;

    /// <summary>An empty scope without a parent.</summary>
    public Scope() : this(Native.MakeScope()) { }

    private Scope(ScopeHandle handle) => _handle = handle;

    /// <summary>Those of this scope's own variables, sorted.</summary>
    public IReadOnlyList<string> Names => [.. Native.ScopeNames(Handle)];

    internal ScopeHandle Handle => _handle ?? throw new ObjectDisposedException(nameof(Scope));

    /// <summary>An empty scope whose parent is this one, which may then be disposed of.</summary>
    /// <exception cref="ResourceExhaustedException">It would have over 1000 ancestors.</exception>
    public Scope NewChild() => new(Native.MakeChildScope(Handle));

    /// <summary>The parent, as a new object that is disposed of separately, or else null.</summary>
    public Scope? GetParent() =>
        Native.ScopeParent(Handle) is { IsInvalid: false } parent ? new Scope(parent) : null;

    /// <summary>Adds or replaces a variable, which hides any of that name in an ancestor.</summary>
    /// <remarks>
    /// A tensor may be disposed of afterwards. Its elements are shared, but those of one from
    /// <c>Tensor.Wrap</c> are copied, so the scope never depends on the caller's memory.
    /// </remarks>
    /// <exception cref="InvalidArgumentException">
    /// The name is empty, or the tensor is symbolic.
    /// </exception>
    public void Set(string name, Variable value)
    {
        Reclaimer.CollectIfDue();
        Native.SetVariable(Handle, name, value, value is Tensor { Handle.IsPinned: true });
    }

    /// <summary>Removes this scope's own variable, and returns whether there was one.</summary>
    public bool Erase(string name) => Native.EraseVariable(Handle, name);

    /// <summary>Whether this scope or an ancestor has the variable.</summary>
    public bool Contains(string name) => Native.ScopeContains(Handle, name);

    /// <summary>The variable, if this scope or an ancestor has it, or else null.</summary>
    public Variable? Find(string name) => Native.FindVariable(Handle, name);

    /// <summary>A tensor of this scope or an ancestor, which shares the variable's elements.</summary>
    /// <exception cref="NotFoundException">There is no such variable.</exception>
    /// <exception cref="InvalidArgumentException">It is of the other kind.</exception>
    public Tensor GetTensor(string name) => Native.ScopeTensor(Handle, name);

    /// <summary>A copy of a vocabulary of this scope or an ancestor.</summary>
    /// <inheritdoc cref="GetTensor"/>
    public Vocabulary GetVocabulary(string name) => Native.ScopeVocabulary(Handle, name);

    /// <summary>
    /// Frees the variables, as soon as no call and no child is using them. Later calls throw
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();
}
