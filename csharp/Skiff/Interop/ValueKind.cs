namespace Skiff;

/// <summary>What a value in a packet is. The order is that of Kinds, in bindings/packet.h.</summary>
internal enum ValueKind
{
    Tensor,
    Vocabulary,
    Bool,
    Int,
    Real,
    Text,
    DataType,
    Tensors,
    Ints,
    Reals,
    Texts,
}

internal static class ValueKinds
{
    /// <summary>The kind of an op's argument that is no list.</summary>
    public static ValueKind Of(string name, object? value) => value switch
    {
        Tensor => ValueKind.Tensor,
        bool => ValueKind.Bool,
        sbyte or byte or short or ushort or int or uint or long => ValueKind.Int,
        float or double => ValueKind.Real,
        string => ValueKind.Text,
        DataType => ValueKind.DataType,
        _ => throw new InvalidArgumentException(
            $"'{name}' is {value?.GetType().Name ?? "null"}; an op takes tensors, numbers, bools, "
            + "strings, data types, and lists of those"),
    };

    /// <summary>The kind of a list. One real number makes them all real.</summary>
    public static ValueKind OfList(string name, IEnumerable<object?> members)
    {
        HashSet<ValueKind> kinds = [.. members.Select(member => ListOf(Of(name, member)))];
        if (kinds.Contains(ValueKind.Reals))
        {
            kinds.Remove(ValueKind.Ints);
        }
        return kinds.Count <= 1
            ? kinds.DefaultIfEmpty(ValueKind.Ints).First()
            : throw new InvalidArgumentException($"the members of '{name}' are of different kinds");
    }

    private static ValueKind ListOf(ValueKind member) => member switch
    {
        ValueKind.Tensor => ValueKind.Tensors,
        ValueKind.Bool or ValueKind.Int => ValueKind.Ints,
        ValueKind.Real => ValueKind.Reals,
        _ => ValueKind.Texts,
    };
}
