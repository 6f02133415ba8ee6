namespace Skiff;

// The generator writes the rest of this class.
public static partial class Ops
{
    /// <summary>Runs an op that is known only at run time.</summary>
    /// <param name="op">Its name in the op reference, such as "conv2d".</param>
    /// <param name="arguments">
    /// Its inputs and attributes, under their names in the reference. A value is a tensor, a number,
    /// a bool, a string, a <see cref="DataType"/> or a list of one of those. A choice is given as
    /// its string, and null leaves the argument out.
    /// </param>
    /// <returns>The outputs in order, with the members of a list in line.</returns>
    /// <exception cref="NotFoundException">There is no such op.</exception>
    /// <exception cref="InvalidArgumentException">The arguments do not suit it.</exception>
    public static TensorList Call(string op, params (string Name, object? Value)[] arguments)
    {
        ArgumentNullException.ThrowIfNull(op);
        ArgumentNullException.ThrowIfNull(arguments);
        return new TensorList(Native.CallOpByName(op, arguments));
    }

    /// <returns>A list of tensors for each of the op's outputs.</returns>
    /// <inheritdoc cref="Call"/>
    public static IReadOnlyList<TensorList> CallGrouped(
        string op, params (string Name, object? Value)[] arguments)
    {
        ArgumentNullException.ThrowIfNull(op);
        ArgumentNullException.ThrowIfNull(arguments);
        return [.. Native.CallOpGroupedByName(op, arguments).Select(group => new TensorList(group))];
    }
}
