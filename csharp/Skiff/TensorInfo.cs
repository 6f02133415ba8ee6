namespace Skiff;

/// <summary>An input or an output, as its model declares it.</summary>
public sealed class TensorInfo
{
    private readonly long[] _shape;

    internal TensorInfo(string name, DataType dataType, ReadOnlySpan<long> shape)
    {
        Name = name;
        DataType = dataType;
        _shape = shape.ToArray();
    }

    /// <summary>Its name in the model.</summary>
    public string Name { get; }

    /// <summary>The type of its elements.</summary>
    public DataType DataType { get; }

    /// <summary>The sizes are hints, and -1 is a size that varies.</summary>
    public ReadOnlySpan<long> Shape => _shape;

    /// <summary>Such as "image: float32[-1, 1, 8, 8]".</summary>
    public override string ToString()
    {
        var sizes = _shape.Select(size => FormattableString.Invariant($"{size}"));
        return $"{Name}: {DataType.Name()}[{string.Join(", ", sizes)}]";
    }
}
