using System.Runtime.InteropServices;

namespace Skiff.Tests;

internal static class ZooTests
{
    public static void DetectorGivesTheSameBitsAsTheCommand()
    {
        CompareWithCommand("ppocrv3_det_ch", "receipt");
        CompareWithCommand("ppocrv3_det_ch", "sheet");
    }

    public static void RecogniserGivesTheSameBitsAsTheCommand()
    {
        CompareWithCommand("ppocr_v2.0_rec_en_number", "word");
        CompareWithCommand("ppocr_v2.0_rec_en_number", "batch_of_wide");
    }

    public static void FeedsRaggedSequences()
    {
        using var model = Model.Load(Path.Combine(Zoo(), "trained", "lac_seg"));
        using var words = Tensor.Create<long>([5, 90, 31, 5, 90, 31], [6, 1]);
        using var twice = words.WithLod([0, 3, 6]);
        using var outputs = model.Run(twice);
        Assert.Equal(1, model.Inputs[0].LodLevel);
        Assert.Same<long>([0, 3, 6], outputs[0].Lod[0]);
        long[] tags = outputs[0].ToArray<long>();
        Assert.Same<long>(tags.AsSpan(0, 3), tags.AsSpan(3));
    }

    private static string Zoo() =>
        Environment.GetEnvironmentVariable("SKIFF_MODEL_ZOO") is { Length: > 0 } zoo
            ? zoo
            : throw new SkipException("SKIFF_MODEL_ZOO is not set");

    private static void CompareWithCommand(string name, string example)
    {
        string zoo = Zoo();
        string folder = Path.Combine(zoo, "trained", name);
        string input = Path.Combine(zoo, "cases", name, example, "inputs", "x.npy");
        using var results = new TempFolder();
        Child.Run(
            Setting.Of("SKIFF_COMMAND"),
            ["run", folder, "--input", $"x={input}", "--output-dir", results.Root]);

        using var model = Model.Load(folder);
        using var x = Tensor.Load(input);
        using var outputs = model.Run(("x", x));
        using var expected = Tensor.Load(results.PathOf("0.npy"));
        Assert.Same(expected.Shape, outputs[0].Shape);
        Assert.Same(BitsOf(expected), BitsOf(outputs[0]));
    }

    private static ReadOnlySpan<int> BitsOf(Tensor tensor) =>
        MemoryMarshal.Cast<float, int>(tensor.ToArray<float>());
}
