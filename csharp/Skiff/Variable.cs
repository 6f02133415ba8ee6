namespace Skiff;

/// <summary>
/// What a <see cref="Scope"/> or a weights file holds: a <see cref="Tensor"/> or a
/// <see cref="Vocabulary"/>.
/// </summary>
public abstract class Variable
{
    private protected Variable() { }
}

/// <summary>Which of the two a <see cref="Variable"/> is.</summary>
public enum VariableKind
{
    // The order is that of skiff::VariableKind.

    /// <summary>A <see cref="Skiff.Tensor"/>.</summary>
    Tensor,
    /// <summary>A <see cref="Skiff.Vocabulary"/>.</summary>
    Vocabulary,
}
