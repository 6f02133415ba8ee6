namespace Skiff.Tests;

/// <summary>What a model holds besides one program.</summary>
internal static class FunctionsTests
{
    private static Tensor X => Tensor.Load(Tagger.PathOf("x.npy"));

    public static void EachFunctionAgreesWithPaddleOnEachEngine()
    {
        using var scope = new TensorScope();
        foreach (Engine engine in Enum.GetValues<Engine>())
        {
            using var model = Tagger.Load(new() { Engine = engine });
            Assert.Same<string>(["forward", "hidden", "scaled", "tags"], [.. model.Functions]);
            Assert.Equal("forward", model.CurrentFunction);
            foreach (string name in model.Functions)
            {
                using var function = model.Function(name);
                Assert.Equal(name, function.CurrentFunction);
                AssertAgrees(name, function.Run(X)[0]);
            }
            Assert.Throws<NotFoundException>(() => model.Function("标签"), "'标签'", "'tags'");
        }
        Assert.Throws<InvalidArgumentException>(
            () => Tagger.Load(new() { Engine = (Engine)2 }), "Engine");
    }

    public static async Task AFunctionIsDisposedOfApartFromItsModel()
    {
        using var scope = new TensorScope();
        var model = Tagger.Load();
        var tags = model.Function("tags");
        model.Function("hidden").Dispose();
        AssertAgrees("forward", model.Run(X)[0]);
        model.Dispose();
        Assert.Throws<ObjectDisposedException>(() => model.Function("tags"), "Model");
        Assert.Same<long>([-1, 5], tags.Outputs[0].Shape);
        AssertAgrees("tags", (await tags.RunAsync([X]))[0]);
        tags.Dispose();
        tags.Dispose();
        Assert.Throws<ObjectDisposedException>(() => tags.Parameter("linear_0.b_0"), "Model");
    }

    public static void PropertiesHaveTheTypesOfCSharp()
    {
        using var model = Tagger.Load();
        var properties = model.Properties;
        Assert.Equal(6, properties.Count);
        Assert.Equal(-(1L << 40), properties["count"]);
        Assert.Equal(0.25, properties["rate"]);
        Assert.Equal("étiquette", properties["title"]);
        Assert.Same<long>([4, 3], [.. (IReadOnlyList<long>)properties["sizes"]]);
        Assert.Same<double>([0.5, -1], [.. (IReadOnlyList<double>)properties["means"]]);
        Assert.Same<string>(["a", "b"], [.. (IReadOnlyList<string>)properties["labels"]]);
    }

    public static void ReadsAVocabularyThatPaddleWrote()
    {
        using var model = Model.Load(Demo.PathOf("../../bindings/tests/vocabulary"));
        var (name, vocabulary) = model.Vocabularies.Single();
        Assert.Equal("a_vocabulary", name);
        Assert.Equal((2, 0, 7), (vocabulary.Count, vocabulary["[PAD]"], vocabulary["船"]));
    }

    public static void ParametersAreCopiesOfTheWeights()
    {
        using var scope = new TensorScope();
        var model = Tagger.Load();
        Assert.Equal(6, model.Parameters.Count);
        Assert.Equal("linear_0.w_0: float32[4, 3]", model.Parameters[1].ToString());
        using (var lease = model.Parameter("linear_0.b_0").Lease<float>())
        {
            lease.WritableSpan.Fill(100);
        }
        var (weight, bias) = (model.Parameter("linear_0.w_0"), model.Parameter("linear_0.b_0"));
        Assert.Throws<NotFoundException>(() => model.Parameter("权重"), "'权重'");
        model.Dispose();
        AssertAgrees("hidden", Ops.Add(Ops.Matmul(X, weight), bias));
    }

    public static void WithoutItsSourceAModelOnlyRuns()
    {
        using var scope = new TensorScope();
        using var lean = Tagger.Load(new() { KeepSource = false });
        AssertAgrees("forward", lean.Run(X)[0]);
        Assert.Throws<InvalidArgumentException>(() => lean.Parameter("linear_0.b_0"), "keep_source");
    }

    private static void AssertAgrees(string function, Tensor actual) =>
        Assert.Near(Tensor.Load(Tagger.PathOf($"{function}.npy")).ToArray<float>(), actual);
}
