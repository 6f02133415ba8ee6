namespace Skiff;

/// <summary>
/// What a <see cref="Scope"/> or a weights file holds: a <see cref="Tensor"/> or a
/// <see cref="Vocabulary"/>.
/// </summary>
public abstract class Variable
{
    private protected Variable() { }
}
