using System.Drawing;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Skiff.Json;

/// <summary>Gives each of a <see cref="TextLine"/>'s corners as its X and Y alone.</summary>
/// <remarks>The converters are public for the sake of generated serializers.</remarks>
public sealed class CornersConverter : JsonConverter<IReadOnlyList<Point>>
{
    /// <inheritdoc/>
    public override IReadOnlyList<Point> Read(
        ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
    [
        .. JsonElement.ParseValue(ref reader).EnumerateArray().Select(corner => new Point(
            corner.Get(nameof(Point.X), options).GetInt32(),
            corner.Get(nameof(Point.Y), options).GetInt32())),
    ];

    /// <inheritdoc/>
    public override void Write(
        Utf8JsonWriter writer, IReadOnlyList<Point> value, JsonSerializerOptions options)
    {
        writer.WriteStartArray();
        foreach (Point corner in value)
        {
            writer.WriteStartObject();
            writer.WriteNumber(options.Of(nameof(Point.X)), corner.X);
            writer.WriteNumber(options.Of(nameof(Point.Y)), corner.Y);
            writer.WriteEndObject();
        }
        writer.WriteEndArray();
    }
}
