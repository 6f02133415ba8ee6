using System.Text.Json.Serialization;

namespace Skiff;

/// <summary>
/// An input, an output or a weight, as its model or its <see cref="Operator"/> declares it.
/// </summary>
[JsonConverter(typeof(Json.TensorInfoConverter))]
public sealed class TensorInfo
{
    private readonly long[] _shape;

    internal TensorInfo(string name, DataType dataType, bool hasRank, int lodLevel, long[] shape) =>
        (Name, DataType, HasRank, LodLevel, _shape) = (name, dataType, hasRank, lodLevel, shape);

    /// <summary>Its name in the model, or in the scope.</summary>
    public string Name { get; }

    /// <summary>The type of its elements.</summary>
    public DataType DataType { get; }

    /// <summary>The sizes are hints, and -1 is a size that varies.</summary>
    public ReadOnlySpan<long> Shape => _shape;

    /// <summary>
    /// False if even the number of dimensions is unknown. <see cref="Shape"/> is then empty.
    /// </summary>
    public bool HasRank { get; }

    /// <summary>How many levels of offsets it has; see <see cref="Tensor.WithLod"/>.</summary>
    public int LodLevel { get; }

    /// <summary>Such as "image: float32[-1, 1, 8, 8]".</summary>
    public override string ToString()
    {
        var sizes = _shape.Select(size => FormattableString.Invariant($"{size}"));
        return $"{Name}: {DataType.Name()}" + (HasRank ? $"[{string.Join(", ", sizes)}]" : "");
    }
}
