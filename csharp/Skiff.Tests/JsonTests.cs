using System.Reflection;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Skiff.Tests;

internal static partial class JsonTests
{
    private static readonly TextLine Line =
        new() { Text = "a", Confidence = 0.5, Corners = [new(0, 0), new(3, -4)] };

    public static void EveryRecordGivesJustItsDataAndIsReadBack()
    {
        Action<SkiffLogLevel, string> log = (_, _) => { };
        (object Value, string Json)[] samples =
        [
            (Line, """{"Text":"a","Confidence":0.5,"Corners":[{"X":0,"Y":0},{"X":3,"Y":-4}]}"""),
            (new Classification { Label = "a", Index = 2, Score = 0.5 },
                """{"Label":"a","Index":2,"Score":0.5}"""),
            (new Detection { Label = "a", Left = 1.5, Bottom = 4 },
                """{"Label":"a","Index":0,"Score":0,"Left":1.5,"Top":0,"Right":0,"Bottom":4}"""),
            ((Scalar)long.MaxValue, "9223372036854775807"),
            ((Scalar)2.0, "2.0"),
            ((Scalar)1e-30, "1E-30"),
            ((Scalar)double.NegativeInfinity, "\"-Infinity\""),
            (new BFloat16(7), """{"Bits":7}"""),
            (new SaveOptions { Fp16 = true, Log = log }, """{"Format":null,"Fp16":true}"""),
        ];
        foreach (var (value, json) in samples)
        {
            Assert.Equal(json, JsonSerializer.Serialize(value));
            Assert.Equal(
                value is SaveOptions options ? options with { Log = null } : value,
                JsonSerializer.Deserialize(json, value.GetType()));
        }

        // The rest are options, of which a program can set every property.
        foreach (Type type in typeof(Model).Assembly.GetExportedTypes()
            .Where(IsRecord).Except(samples.Select(sample => sample.Value.GetType())))
        {
            string json = JsonSerializer.Serialize(Activator.CreateInstance(type));
            Assert.Same<string>(
                [.. type.GetProperties()
                    .Where(property => property.CanWrite && property.PropertyType != log.GetType())
                    .Select(property => property.Name)],
                [.. JsonDocument.Parse(json).RootElement.EnumerateObject().Select(found => found.Name)]);
            Assert.Equal(json, JsonSerializer.Serialize(JsonSerializer.Deserialize(json, type)));
        }
    }

    public static void AModelsInputsAreWrittenAndReadBack()
    {
        using var model = Demo.Digits();
        string json = JsonSerializer.Serialize(model.Inputs[0]);
        Assert.Equal(
            """{"Name":"image","DataType":"Float32","Shape":[-1,1,8,8],"HasRank":true,"LodLevel":0}""",
            json);
        Assert.Equal(json, JsonSerializer.Serialize(JsonSerializer.Deserialize<TensorInfo>(json)));
    }

    public static void NamingPoliciesAndGeneratedSerializersApply()
    {
        const string Json = """{"text":"a","confidence":0.5,"corners":[{"x":0,"y":0},{"x":3,"y":-4}]}""";
        Assert.Equal(Json, JsonSerializer.Serialize(Line, CamelCase.Default.TextLine));
        Assert.Equal(Line, JsonSerializer.Deserialize(Json, CamelCase.Default.TextLine));
    }

    public static void ACornerMayHaveMorePropertiesButNoFewer()
    {
        static TextLine Read(string corner) =>
            JsonSerializer.Deserialize<TextLine>($$"""{"Corners":[{{corner}}]}""")!;
        Assert.Equal(new(1, 2), Read("""{"IsEmpty":false,"X":1,"Y":2}""").Corners[0]);
        Assert.Throws<JsonException>(() => Read("""{"X":1}"""), "'Y'");
        Assert.Throws<JsonException>(() => Read("7"));
    }

    private static bool IsRecord(Type type) =>
        type.GetMethod("PrintMembers", BindingFlags.Instance | BindingFlags.NonPublic) is not null;

    [JsonSourceGenerationOptions(PropertyNamingPolicy = JsonKnownNamingPolicy.CamelCase)]
    [JsonSerializable(typeof(TextLine))]
    private sealed partial class CamelCase : JsonSerializerContext;
}
