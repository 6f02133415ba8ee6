namespace Skiff.Tests;

internal static class ModelTests
{
    private static byte[] Program => File.ReadAllBytes(Demo.PathOf("pdmodel/digits.pdmodel"));

    private static byte[] Weights => File.ReadAllBytes(Demo.PathOf("pdmodel/digits.pdiparams"));

    public static void BothFormatsAgreeWithPaddle()
    {
        foreach (string path in new[] { "pdmodel", "pdmodel/digits", "pir", "pir/digits.json" })
        {
            using var model = Model.Load(Demo.PathOf(path));
            AssertAgreesWithPaddle(model);
        }
    }

    public static void LoadsFromBytesWithOptions()
    {
        using var model = Model.Load(Program, Weights, new() { Threads = 1, Optimize = false });
        AssertAgreesWithPaddle(model);
        Assert.Throws<InvalidArgumentException>(
            () => Model.Load(Program, Weights, new() { Device = "abacus" }), "abacus");
    }

    public static void LoadsFromAFolderOfAnyName()
    {
        using var folder = new TempFolder();
        File.WriteAllBytes(folder.PathOf("digits.pdmodel"), Program);
        File.WriteAllBytes(folder.PathOf("digits.pdiparams"), Weights);
        using var model = Model.Load(folder.Root);
        AssertAgreesWithPaddle(model);
    }

    public static void DescribesItself()
    {
        using var model = Demo.Digits();
        Assert.Equal("image: float32[-1, 1, 8, 8]", model.Inputs.Single().ToString());
        Assert.Equal(DataType.Float32, model.Outputs.Single().DataType);
        Assert.Same([-1, 10], model.Outputs.Single().Shape);
    }

    public static void RunsByNameAndByPosition()
    {
        using var model = Demo.Digits();
        using var images = Demo.Images();
        using var named = model.Run(new Dictionary<string, Tensor> { ["image"] = images });
        using var placed = model.Run(images);
        Assert.Same<float>(named[0].ToArray<float>(), placed[0].ToArray<float>());
        Assert.Equal(named[0], named[model.Outputs[0].Name]);
        Assert.Throws<NotFoundException>(() => _ = named["nothing"], "nothing", named.GetName(0));
    }

    public static void NamesAMissingFile()
    {
        Assert.Throws<NotFoundException>(() => Model.Load("no 模型 🚤"), "no 模型 🚤");
        Assert.Throws<InvalidArgumentException>(() => Model.Load(Demo.PathOf("pir\0x")), "NUL");
    }

    public static void NamesACutFile()
    {
        using var folder = new TempFolder();
        File.WriteAllBytes(folder.PathOf("cut.pdmodel"), Program);
        File.WriteAllBytes(folder.PathOf("cut.pdiparams"), Weights[..(Weights.Length / 2)]);
        Assert.Throws<DataLossException>(() => Model.Load(folder.Root), "cut.pdiparams");
    }

    public static void RefusesWrongInputsAndStaysUsable()
    {
        using var model = Demo.Digits();
        using var images = Demo.Images();
        using var flat = Tensor.Allocate(DataType.Float32, [64]);
        using var integers = Tensor.Allocate(DataType.Int64, [1, 1, 8, 8]);
        Assert.Throws<InvalidArgumentException>(() => model.Run(("图像", images)), "'图像'", "'image'");
        Assert.Throws<InvalidArgumentException>(() => model.Run(flat), "'image'", "[64]");
        Assert.Throws<InvalidArgumentException>(() => model.Run(integers), "int64", "float32");
        Assert.Throws<InvalidArgumentException>(() => model.Run(), "'image' is missing");
        Assert.Throws<ArgumentNullException>(() => model.Run(images, null!));
        AssertAgreesWithPaddle(model);
    }

    private static void AssertAgreesWithPaddle(Model model)
    {
        using var images = Demo.Images();
        using var expected = Tensor.Load(Demo.PathOf("probabilities.npy"));
        using var outputs = model.Run(("image", images));
        Assert.Same(expected.Shape, outputs[0].Shape);
        Assert.Near(expected.ToArray<float>(), outputs[0]);
    }
}
