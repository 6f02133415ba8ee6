using System.Text.Json;
using System.Text.Json.Serialization;

namespace Skiff.Json;

/// <summary>Gives a <see cref="TensorInfo"/>, whose span the serializer would refuse.</summary>
public sealed class TensorInfoConverter : JsonConverter<TensorInfo>
{
    /// <inheritdoc/>
    public override TensorInfo Read(
        ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        var json = JsonElement.ParseValue(ref reader);
        JsonElement Get(string property) => json.Get(property, options);
        return new TensorInfo(
            Get(nameof(TensorInfo.Name)).GetString() ?? throw new JsonException(),
            Enum.TryParse(Get(nameof(TensorInfo.DataType)).GetString(), out DataType type)
                ? type
                : throw new JsonException(),
            [.. Get(nameof(TensorInfo.Shape)).EnumerateArray().Select(size => size.GetInt64())],
            Get(nameof(TensorInfo.HasRank)).GetBoolean(),
            Get(nameof(TensorInfo.LodLevel)).GetInt32());
    }

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, TensorInfo value, JsonSerializerOptions options)
    {
        writer.WriteStartObject();
        writer.WriteString(options.Of(nameof(value.Name)), value.Name);
        writer.WriteString(options.Of(nameof(value.DataType)), value.DataType.ToString());
        writer.WriteStartArray(options.Of(nameof(value.Shape)));
        foreach (long size in value.Shape)
        {
            writer.WriteNumberValue(size);
        }
        writer.WriteEndArray();
        writer.WriteBoolean(options.Of(nameof(value.HasRank)), value.HasRank);
        writer.WriteNumber(options.Of(nameof(value.LodLevel)), value.LodLevel);
        writer.WriteEndObject();
    }
}
