namespace Skiff.Tests;

internal static class AddedOpsTests
{
    public static void ASchemaBecomesAnOpWithAGradient()
    {
        string schema = Demo.PathOf("../../core/examples/soft_clip.pbtxt");
        Assert.Equal("soft_clip", OpRegistry.RegisterOps(schema).Single());
        Assert.Equal("soft_clip", OpRegistry.RegisterOpText(File.ReadAllText(schema)).Single());
        using var scope = new TensorScope();
        using var graph = new GraphBuilder();
        var x = graph.Input("x", DataType.Float32, [-1]);
        var y = graph.Input("y", DataType.Float32, []);
        var clipped = Ops.CallGrouped("soft_clip", ("x", x))[0][0];
        var (name, gradient) = graph.Backward(Ops.Multiply(clipped, y), y).Single();
        using var model = graph.Build((name, gradient));
        Assert.Near([4, 1], model.Run(Tensor.Create([0f, 1], [2]), Tensor.Create([4f], []))["x"]);
        Assert.Throws<UnimplementedException>(() => graph.Backward(Ops.Cumprod(x, 0)), "cumprod");
    }

    public static void FaultsAreNamed()
    {
        Assert.Throws<InvalidArgumentException>(() => OpRegistry.RegisterOpText("\ntipe: 1"), "schema:2");
        Assert.Throws<NotFoundException>(() => OpRegistry.LoadOpLibrary("缺.so"), "缺.so");
        Assert.Throws<ArgumentNullException>(() => OpRegistry.LoadOpLibrary(null!));
        using var digits = Demo.Digits();
        using var bias = digits.Parameter("linear_0.b_0");
        Assert.Throws<InvalidArgumentException>(
            () => digits.WithParameters(("linear_0.b_0", bias), ("linear_0.b_0", bias)), "twice");
    }
}
