namespace Skiff.Tests;

internal static class SaveTests
{
    public static void SavesInEachFormat()
    {
        using var model = Demo.Digits();
        foreach (var (format, program) in
            new[] { (ModelFormat.Pdmodel, "数字.pdmodel"), (ModelFormat.Json, "数字.json") })
        {
            using var folder = new TempFolder();
            model.Save(folder.PathOf("new/数字"), new() { Format = format });
            using var saved = Model.Load(folder.PathOf($"new/{program}"));
            Demo.AssertAgreesWithPaddle(saved);
        }
    }

    public static void ByDefaultAModelKeepsItsFormatAndAllThatItHolds()
    {
        using var folder = new TempFolder();
        using var model = Tagger.Load();
        model.Save(folder.PathOf("copy"));
        using var saved = Model.Load(folder.PathOf("copy.tags.json"));
        Assert.Equal("tags", saved.CurrentFunction);
        Assert.Same<string>([.. model.Functions], [.. saved.Functions]);
        Assert.Equal("étiquette", saved.Properties["title"]);
    }

    public static void Float16ReportsTheWeightThatItCannotHold()
    {
        using var scope = new TensorScope();
        using var folder = new TempFolder();
        var (small, large) = (Tensor.Create([1f, 2f], [2]), Tensor.Create([3f, 70000f], [2]));
        using var model = Networks.Of([2], x => Ops.Add(Ops.Multiply(x, small), large));
        List<string> log = [];
        model.Save(
            folder.PathOf("m"), new() { Fp16 = true, Log = (level, text) => log.Add($"{level} {text}") });
        Assert.Has(log.Single(), "Warning", "70000");
        using var saved = Model.Load(folder.Root);
        Assert.Equal(
            "constant_0: float16[2], constant_1: float32[2]", string.Join(", ", saved.Parameters));
        Assert.Same<float>([4, 70004], saved.Apply(small));
    }

    public static void SaysWhyItCannotSave()
    {
        using var folder = new TempFolder();
        string prefix = folder.PathOf("m");
        File.WriteAllText(folder.PathOf("文件"), "");
        var model = Networks.Of([2], x => Ops.Cumprod(x, reverse: true));
        Assert.Throws<UnimplementedException>(
            () => model.Save(prefix, new() { Format = ModelFormat.Pdmodel }), "cumprod");
        Assert.Throws<InvalidArgumentException>(
            () => model.Save(prefix, new() { Format = (ModelFormat)9 }), "ModelFormat");
        Assert.Throws<FileAccessException>(() => model.Save(folder.PathOf("文件/m")), "文件");
        model.Dispose();
        Assert.Throws<ObjectDisposedException>(() => model.Save(prefix), "Model");
        using var lean = Tagger.Load(new() { KeepSource = false });
        Assert.Throws<InvalidArgumentException>(() => lean.Save(prefix), "keep_source");
    }
}
