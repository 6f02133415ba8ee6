namespace Skiff;

/// <summary>What the functions of a model have in common. It is read once, for them all.</summary>
internal sealed class ModelContents(ModelHandle model)
{
    public IReadOnlyList<string> Functions { get; } = [.. Native.ModelFunctions(model)];

    public IReadOnlyDictionary<string, object> Properties { get; } = Native.ModelProperties(model);

    public IReadOnlyDictionary<string, Vocabulary> Vocabularies { get; } =
        Native.ModelVocabularies(model);

    public IReadOnlyList<TensorInfo> Parameters { get; } = Native.ModelParameters(model);
}
