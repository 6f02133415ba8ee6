namespace Skiff.Tests;

internal static class VariablesTests
{
    private static readonly Vocabulary Words =
        Vocabulary.Create([new("a\0b", 0), new("船", 7), new("🚤", -1)]);

    private static readonly LoadVariablesOptions Both =
        new() { Kinds = [VariableKind.Tensor, VariableKind.Vocabulary] };

    private static Tensor Rows => Tensor.Create([1f, 2f, 3f], [3]).WithLod([0, 1, 3]);

    public static void FilesAndMemoryHoldTheSameVariables()
    {
        using var scope = new TensorScope();
        using var folder = new TempFolder();
        string path = folder.PathOf("新的/权重.pdiparams");
        Variables.Save(path, [Rows, Words]);
        byte[] bytes = Variables.SaveToBytes([Rows, Words]);
        Assert.Same<byte>(File.ReadAllBytes(path), bytes);
        foreach (var loaded in new[] { Variables.Load(path, Both), Variables.Load(bytes, Both) })
        {
            Assert.Near([1, 2, 3], loaded.GetTensor(0));
            Assert.Same<long>([0, 1, 3], loaded.GetTensor(0).Lod.Single());
            Assert.Same<KeyValuePair<string, int>>([.. Words], [.. loaded.GetVocabulary(1)]);
            Assert.Throws<InvalidArgumentException>(() => loaded.GetTensor(1), "not a tensor");
            Assert.Throws<InvalidArgumentException>(() => loaded.GetVocabulary(0), "not a vocabulary");
        }
    }

    public static void RewritesPaddlesWeightsByteForByte()
    {
        string path = Demo.PathOf("pir/digits.pdiparams");
        using var weights = Variables.Load(path);
        Assert.Same<byte>(File.ReadAllBytes(path), Variables.SaveToBytes(weights));
    }

    public static void Float16NarrowsOnlyFloats()
    {
        using var scope = new TensorScope();
        Tensor[] tensors = [Rows, Tensor.Create([2049], [])];
        foreach (var loaded in new[]
        {
            Variables.Load(Variables.SaveToBytes(tensors, new() { Fp16 = true })),
            Variables.Load(Variables.SaveToBytes(tensors), new() { Fp16 = true }),
        })
        {
            Assert.Equal("float16[3] [1, 2, 3], int32[] 2049", string.Join(", ", loaded));
        }
        Assert.Throws<InvalidArgumentException>(
            () => Variables.SaveToBytes([Tensor.Create([70000f], [])], new() { Fp16 = true }), "70000");
    }

    public static void OverwritesUnlessToldNotTo()
    {
        using var scope = new TensorScope();
        using var folder = new TempFolder();
        string path = folder.PathOf("权重");
        Variables.Save(path, [Rows], new() { Overwrite = false });
        Assert.Throws<FileAccessException>(
            () => Variables.Save(path, [Rows, Rows], new() { Overwrite = false }), "权重");
        Assert.Equal(1, Variables.Load(path).Count);
        Variables.Save(path, [Rows, Rows]);
        Assert.Equal(2, Variables.Load(path).Count);
    }

    public static void SaysWhatIsWrong()
    {
        using var scope = new TensorScope();
        var rows = Rows;
        byte[] bytes = Variables.SaveToBytes([rows]);
        Assert.Throws<NotFoundException>(() => Variables.Load(Demo.PathOf("没有")), "没有");
        Assert.Throws<DataLossException>(() => Variables.Load(bytes.AsSpan(..^1)));
        Assert.Throws<DataLossException>(() => Variables.Load(bytes, Both));
        Assert.Throws<UnavailableException>(() => Variables.Load(bytes, new() { Device = "cuda:99" }));
        Assert.Throws<UnavailableException>(() => Tensor.Allocate(DataType.Int32, [2], "cuda:99"), "cuda:99");
        Assert.Throws<InvalidArgumentException>(() => Variables.SaveToBytes([]));
        Assert.Throws<ArgumentNullException>(() => Variables.SaveToBytes([rows, null!]));
        Assert.Throws<InvalidArgumentException>(() => Vocabulary.Create([new("\uD83D", 5)]), "id 5");
        Assert.Throws<InvalidArgumentException>(() => Vocabulary.Create([.. Words, .. Words]), "twice");
        rows.Dispose();
        Assert.Throws<ObjectDisposedException>(() => Variables.SaveToBytes([rows]), "Tensor");
    }

    public static void LoadedTensorsBelongToTheListAndToATensorScope()
    {
        Variables dropped, kept;
        using (var scope = new TensorScope())
        {
            byte[] bytes = Variables.SaveToBytes([Rows, Words]);
            (dropped, kept) = (Variables.Load(bytes, Both), scope.Keep(Variables.Load(bytes, Both)));
        }
        Assert.Disposed(dropped.GetTensor(0));
        Assert.Equal(3, kept.GetTensor(0).Length);
        kept.Dispose();
        kept.Dispose();
        Assert.Disposed(kept.GetTensor(0));
        Assert.Equal(7, kept.GetVocabulary(1)["船"]);
    }

    public static void AModelReachesFilesOnlyIfAllowed()
    {
        using var scope = new TensorScope();
        using var folder = new TempFolder();
        using var graph = new GraphBuilder();
        string path = folder.PathOf("输入");
        var saved = Ops.SaveCombine([graph.Input("x", DataType.Float32, [-1])], filePath: path);
        Assert.Throws<InvalidArgumentException>(() => graph.Build(("y", saved)), "save_combine");
        using var model = graph.Build([("y", saved)], new() { AllowFileAccess = true });
        model.Run(Rows);
        Assert.Near([1, 2, 3], Variables.Load(path).GetTensor(0));
    }
}
