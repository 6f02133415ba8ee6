namespace Skiff.Tests;

internal static class GraphTests
{
    public static void AModelRunsBetweenOtherOps()
    {
        using var scope = new TensorScope();
        Model model;
        using (var digits = Demo.Digits())
        using (var graph = new GraphBuilder())
        {
            var bytes = graph.Input("bytes", DataType.UInt8, [-1, 1, 8, 8]);
            var scores = digits.Run(Ops.Scale(Ops.Cast(bytes, DataType.Float32), 1 / 255.0))[0];
            model = graph.Build(("digit", Ops.Argmax(scores)), ("scores", scores));
        }
        using (model)
        {
            Assert.Equal("bytes: uint8[-1, 1, 8, 8]", model.Inputs.Single().ToString());
            var outputs = model.Run(Ops.Cast(Ops.Scale(Demo.Images(), 255), DataType.UInt8));
            var expected = Ops.Argmax(Tensor.Load(Demo.PathOf("probabilities.npy")));
            Assert.Same<long>(expected.ToArray<long>(), outputs["digit"].ToArray<long>());
        }
    }

    public static void ASymbolicTensorHasOnlyADataType()
    {
        using var scope = new TensorScope();
        using var graph = new GraphBuilder();
        var y = Ops.Call("relu", ("x", graph.Input("x", DataType.Float32, [2]))).Single();
        Assert.Equal((true, DataType.Float32), (y.IsSymbolic, y.DataType));
        Assert.Equal("symbolic float32", y.ToString());
        Assert.Throws<InvalidArgumentException>(() => _ = y.Rank, "symbolic");
        Assert.Throws<InvalidArgumentException>(() => y.Lease<float>(), "symbolic");
        Assert.Throws<InvalidArgumentException>(() => graph.Input("x", DataType.Bool, []), "'x'");
    }

    public static void AConstantIsCopiedFromWrappedMemory()
    {
        float[] offsets = [1, 2];
        using var model = Networks.Of([2], x => Ops.Add(x, Tensor.Wrap(offsets, [2])));
        offsets[0] = 100;
        using var tens = Tensor.Create([10f, 10f], [2]);
        Assert.Same<float>([11, 12], model.Apply(tens));
    }

    public static void AnUnknownRankIsSaidToBe()
    {
        using var model = Networks.Of([-1, -1], x => Ops.Squeeze(x));
        Assert.Equal((false, "y: float32"), (model.Outputs[0].HasRank, $"{model.Outputs[0]}"));
    }
}
