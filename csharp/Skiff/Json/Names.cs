using System.Text.Json;

namespace Skiff.Json;

/// <summary>Names properties as the serializer would.</summary>
internal static class Names
{
    public static string Of(this JsonSerializerOptions options, string property) =>
        options.PropertyNamingPolicy?.ConvertName(property) ?? property;

    /// <exception cref="JsonException">The object lacks the property.</exception>
    public static JsonElement Get(this JsonElement json, string property, JsonSerializerOptions options)
    {
        var comparison = options.PropertyNameCaseInsensitive
            ? StringComparison.OrdinalIgnoreCase
            : StringComparison.Ordinal;
        string name = options.Of(property);
        foreach (JsonProperty found in json.EnumerateObject())
        {
            if (found.Name.Equals(name, comparison))
            {
                return found.Value;
            }
        }
        throw new JsonException($"the object has no property '{name}'");
    }
}
