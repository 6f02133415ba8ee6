using System.Text.Json.Serialization;

namespace Skiff;

/// <summary>How <see cref="Model.Save"/> is to write a model.</summary>
public sealed record SaveOptions
{
    /// <summary>
    /// Null means the format that the model was loaded from, and JSON for one that was built.
    /// </summary>
    public ModelFormat? Format { get; init; }

    /// <summary>
    /// Stores float32 weights as float16. The program widens them again, and computes in float32. A
    /// weight with a value that float16 cannot hold stays as it is, with a warning.
    /// </summary>
    public bool Fp16 { get; init; }

    /// <summary>Is given any warnings, on the saving thread and once the files are written.</summary>
    [JsonIgnore]
    public Action<SkiffLogLevel, string>? Log { get; init; }
}

/// <summary>One of Paddle's two formats for a program.</summary>
public enum ModelFormat
{
    // The order is that of skiff::ModelFormat.

    /// <summary>PREFIX.pdmodel, which Paddle 2 writes.</summary>
    Pdmodel,
    /// <summary>PREFIX.json, the PIR of Paddle 3.</summary>
    Json,
}
