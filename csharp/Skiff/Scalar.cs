using System.Globalization;
#if NET
using System.Text.Json.Serialization;
#endif

namespace Skiff;

/// <summary>
/// A number that keeps its kind, so that a large integer does not lose digits in a double. Any
/// number converts to it.
/// </summary>
#if NET
[JsonConverter(typeof(Json.ScalarConverter))]
#endif
public readonly record struct Scalar
{
    // The layout is that of ScalarWords, in bindings/csharp/wire.h.
    private readonly long _isInteger;
    private readonly long _bits;

    private Scalar(bool isInteger, long bits) => (_isInteger, _bits) = (isInteger ? 1 : 0, bits);

    /// <summary>The long or the double.</summary>
    internal object Value => _isInteger != 0 ? _bits : (object)BitConverter.Int64BitsToDouble(_bits);

    /// <summary>An integer.</summary>
    public static implicit operator Scalar(long value) => new(isInteger: true, value);

    /// <summary>A real number.</summary>
    public static implicit operator Scalar(double value) =>
        new(isInteger: false, BitConverter.DoubleToInt64Bits(value));

    /// <summary>The number, the same in every culture.</summary>
    public override string ToString() => _isInteger != 0
        ? _bits.ToString(CultureInfo.InvariantCulture)
        : BitConverter.Int64BitsToDouble(_bits).ToString(CultureInfo.InvariantCulture);
}
