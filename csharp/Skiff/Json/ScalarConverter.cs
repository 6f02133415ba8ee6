using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Skiff.Json;

/// <summary>Gives a <see cref="Scalar"/> as a number, or as a string if it is not finite.</summary>
public sealed class ScalarConverter : JsonConverter<Scalar>
{
    /// <inheritdoc/>
    public override Scalar Read(
        ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        if (reader.TokenType == JsonTokenType.String)
        {
            return double.TryParse(reader.GetString(), CultureInfo.InvariantCulture, out double real)
                ? real
                : throw new JsonException();
        }
        return reader.TryGetInt64(out long integer) ? (Scalar)integer : (Scalar)reader.GetDouble();
    }

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, Scalar value, JsonSerializerOptions options)
    {
        string text = value.ToString();
        if (value.Value is double real && !double.IsFinite(real))
        {
            writer.WriteStringValue(text);
            return;
        }
        // A whole real keeps a point, or it would be read back as an integer.
        bool looksLikeInteger = value.Value is double && text.AsSpan().IndexOfAny('.', 'E') < 0;
        writer.WriteRawValue(looksLikeInteger ? text + ".0" : text);
    }
}
