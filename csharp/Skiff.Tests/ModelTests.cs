using System.IO.Compression;
using System.Text;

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
            Demo.AssertAgreesWithPaddle(model);
        }
    }

    public static void LoadsOnnxFromAPathFromBytesAndFromAStream()
    {
        string path = Demo.PathOf("onnx/digits.onnx");
        using var stream = File.OpenRead(path);
        using var fromPath = Model.Load(path);
        using var fromBytes = Model.Load(File.ReadAllBytes(path));
        using var fromStream = Model.Load(stream);
        Array.ForEach([fromPath, fromBytes, fromStream], Demo.AssertAgreesWithPaddle);
    }

    public static void LoadsFromBytesWithOptions()
    {
        using var model = Model.Load(Program, Weights, new() { Threads = 1, Optimize = false });
        Demo.AssertAgreesWithPaddle(model);
        Assert.Throws<InvalidArgumentException>(
            () => Model.Load(Program, Weights, new() { Device = "abacus" }), "abacus");
        Assert.Throws<UnavailableException>(
            () => Model.Load(Program, Weights, new() { Device = "cuda:99" }), "cuda");
    }

    public static void LoadsFromStreamsAsTheyStand()
    {
        using var program = new MemoryStream([1, 2, 3, .. Program]) { Position = 3 };
        var zipped = new MemoryStream();
        using (var zipper = new GZipStream(zipped, CompressionMode.Compress))
        {
            zipper.Write(Weights);
        }
        using var unseekable =
            new GZipStream(new MemoryStream(zipped.ToArray()), CompressionMode.Decompress);
        using var model = Model.Load(program, unseekable);
        Demo.AssertAgreesWithPaddle(model);
        Assert.Equal(-1, program.ReadByte());
    }

    public static void LogsHowItWasPrepared()
    {
        List<(SkiffLogLevel Level, string Text)> log = [];
        Model.Load(Program, Weights, new() { Threads = 999, Log = (l, t) => log.Add((l, t)) }).Dispose();
        Assert.Same([SkiffLogLevel.Warning, SkiffLogLevel.Info], [.. log.Select(line => line.Level)]);
        Assert.Has(log[0].Text, "999 threads");
        Assert.Has(log[1].Text, SkiffLibrary.CpuInstructionSet);
        Assert.Throws<IOException>(
            () => Model.Load(Program, Weights, new() { Log = (_, _) => throw new IOException() }));
    }

    public static void KeepsToItsMemoryLimit()
    {
        using var model = Model.Load(Program, Weights, new() { MemoryLimit = 1 << 20 });
        using var many = Tensor.Allocate(DataType.Float32, [10_000, 1, 8, 8]);
        Assert.Throws<ResourceExhaustedException>(() => model.Run(many), "1048576");
        Demo.AssertAgreesWithPaddle(model);
    }

    public static void NamesAnOpThatItLacks()
    {
        string program = File.ReadAllText(Demo.PathOf("pir/digits.json"));
        byte[] changed = Encoding.UTF8.GetBytes(program.Replace(".softmax", ".levitate"));
        byte[] weights = File.ReadAllBytes(Demo.PathOf("pir/digits.pdiparams"));
        Assert.Throws<UnimplementedException>(() => Model.Load(changed, weights), "levitate");
    }

    public static void GivesTheWholeOfAMessage()
    {
        using var model = Demo.Digits();
        string name = string.Concat(Enumerable.Repeat("名🚤", 10));
        using var images = Demo.Images();
        Assert.Equal(
            $"the model has no input '{name}'; it takes 'image'",
            Assert.Throws<InvalidArgumentException>(() => model.Run((name, images))).Message);
    }

    public static void LoadsFromAFolderOfAnyName()
    {
        using var folder = new TempFolder();
        File.WriteAllBytes(folder.PathOf("digits.pdmodel"), Program);
        File.WriteAllBytes(folder.PathOf("digits.pdiparams"), Weights);
        using var model = Model.Load(folder.Root);
        Demo.AssertAgreesWithPaddle(model);
    }

    public static void DescribesItself()
    {
        using var model = Demo.Digits();
        Assert.Equal("image: float32[-1, 1, 8, 8]", model.Inputs.Single().ToString());
        Assert.Equal(DataType.Float32, model.Outputs.Single().DataType);
        Assert.Same([-1, 10], model.Outputs.Single().Shape);
        Assert.Equal(true, model.Inputs.Single().HasRank);
    }

    public static void RunsByNameAndByPosition()
    {
        using var model = Demo.Digits();
        using var images = Demo.Images();
        using var named = model.Run(("image", images));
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
        Demo.AssertAgreesWithPaddle(model);
    }
}
