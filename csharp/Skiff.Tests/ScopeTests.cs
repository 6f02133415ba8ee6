namespace Skiff.Tests;

internal static class ScopeTests
{
    private static readonly Vocabulary Words = Vocabulary.Create([new("船", 7)]);

    public static void ReadsItsAncestorsAndWritesItself()
    {
        using var tensors = new TensorScope();
        using var scope = new Scope();
        scope.Set("权重", Tensor.Create([1], []));
        scope.Set("🚤", Words);
        Assert.Same<string>(["权重", "🚤"], [.. scope.Names]);
        Assert.Equal(null, scope.GetParent());

        using var child = scope.NewChild();
        using var parent = child.GetParent()!;
        Assert.Equal(7, child.GetVocabulary("🚤")["船"]);
        Assert.Equal(7, ((Vocabulary)child.Find("🚤")!)["船"]);
        Assert.Equal(false, child.Erase("权重"));

        child.Set("权重", Tensor.Create([2], []));
        Assert.Equal("权重", child.Names.Single());
        Assert.Equal("int32[] 2", $"{child.Find("权重")}");
        Assert.Equal("int32[] 1", $"{parent.GetTensor("权重")}");
        Assert.Equal((true, true), (child.Erase("权重"), child.Contains("权重")));
    }

    public static void SaysWhatIsWrong()
    {
        using var scope = new Scope();
        using var graph = new GraphBuilder();
        using var symbolic = graph.Input("x", DataType.Float32, []);
        scope.Set("words", Words);
        Assert.Equal((false, null), (scope.Contains("没有"), scope.Find("没有")));
        Assert.Throws<NotFoundException>(() => scope.GetTensor("没有"), "'没有'");
        Assert.Throws<InvalidArgumentException>(() => scope.GetTensor("words"), "not a tensor");
        Assert.Throws<InvalidArgumentException>(() => scope.Set("", Words), "name");
        Assert.Throws<InvalidArgumentException>(() => scope.Set("x", symbolic), "symbolic");
        Assert.Throws<ArgumentNullException>(() => scope.Set("x", null!));
    }

    public static void SharesATensorsElementsButCopiesWrappedMemory()
    {
        using var tensors = new TensorScope();
        using var scope = new Scope();
        var own = Tensor.Create([1f], []);
        float[] memory = [1];
        scope.Set("own", own);
        scope.Set("wrapped", Tensor.Wrap(memory, []));
        using (var lease = own.Lease<float>())
        {
            lease.WritableSpan[0] = memory[0] = 2;
        }
        Assert.Near([2], scope.GetTensor("own"));
        Assert.Near([1], scope.GetTensor("wrapped"));
    }

    public static void EverythingMayBeDisposedOfInAnyOrder()
    {
        var scope = new Scope();
        Tensor read;
        using (new TensorScope())
        {
            scope.Set("a", Tensor.Create([1f], []));
            read = scope.GetTensor("a");
        }
        Assert.Disposed(read);
        Assert.Throws<ObjectDisposedException>(() => scope.Set("b", read), "Tensor");

        var child = scope.NewChild();
        scope.Dispose();
        scope.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _ = scope.Names, "Scope");
        using var survivor = child.GetTensor("a");
        child.Dispose();
        Assert.Near([1], survivor);
    }
}
