namespace Skiff.Tests;

/// <summary>The demo's files.</summary>
internal static class Demo
{
    public static string PathOf(string name) => Path.Combine(Setting.Of("SKIFF_DEMO"), name);

    public static Model Digits() => Model.Load(PathOf("pdmodel"));

    public static Tensor Images() => Tensor.Load(PathOf("images.npy"));

    public static void AssertAgreesWithPaddle(Model model)
    {
        using var images = Images();
        using var expected = Tensor.Load(PathOf("probabilities.npy"));
        using var outputs = model.Run(("image", images));
        Assert.Same(expected.Shape, outputs[0].Shape);
        Assert.Near(expected.ToArray<float>(), outputs[0]);
    }
}

/// <summary>A model of four functions and six properties, with Paddle's results for it.</summary>
internal static class Tagger
{
    public static string PathOf(string name) => Demo.PathOf($"../../tests/formats/tagger/{name}");

    public static Model Load(LoadOptions? options = null) => Model.Load(PathOf("files"), options);
}

internal static class Setting
{
    /// <summary>An environment variable that CTest sets.</summary>
    public static string Of(string name) => Environment.GetEnvironmentVariable(name)
        ?? throw new InvalidOperationException($"{name} is not set");
}

/// <summary>A new folder, with a name that needs all of UTF-8.</summary>
internal sealed class TempFolder : IDisposable
{
    public string Root { get; } = Directory.CreateTempSubdirectory("模型 🚤").FullName;

    public string PathOf(string name) => Path.Combine(Root, name);

    public void Dispose() => Directory.Delete(Root, recursive: true);
}
