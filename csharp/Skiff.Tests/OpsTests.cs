namespace Skiff.Tests;

/// <summary>The tensors here are small, and left to the collector.</summary>
internal static class OpsTests
{
    private static Tensor Image => Tensor.Create<float>([1, 2, 3, 4], [1, 1, 2, 2]);

    public static void TakesTensorsShapesAndDataTypes()
    {
        var doubled = Ops.Cast(Ops.Reshape(Ops.Add(Image, Image), [2, -1]), DataType.Int32);
        Assert.Equal("int32[2, 2] [[2, 4], [6, 8]]", doubled.ToString());
    }

    public static void NamedArgumentsOverrideDefaults()
    {
        var filter = Tensor.Create([10f], [1, 1, 1, 1]);
        Assert.Near([10, 20, 30, 40], Ops.Conv2d(Image, filter));
        Assert.Near([10, 20], Ops.Conv2d(Image, filter, strides: [2, 1]));
        Assert.Near([4], Ops.Pool2d(Image, [2, 2]));
        Assert.Near([2.5f], Ops.Pool2d(Image, [2, 2], poolingType: PoolingType.Avg));
    }

    public static void ScalarsKeepTheirKind()
    {
        const long Odd = (1L << 53) + 1;
        Assert.Same<long>([Odd], Ops.Full([1], Odd, DataType.Int64).ToArray<long>());
        Assert.Near([2, 2, 3, 3.5f], Ops.Clip(Image, 2, 3.5));
    }

    public static void TakesOptionalInputs()
    {
        var x = Tensor.Create<float>([1, 3], [1, 2]);
        Assert.Near([-1, 1], Ops.LayerNorm(x));
        Assert.Near([9, 21], Ops.LayerNorm(x, bias: Tensor.Create<float>([10, 20], [2])));
    }

    public static void TakesAndGivesLists()
    {
        using var parts = Ops.Split(Ops.Flatten(Image), [1, -1]);
        Assert.Near([2, 3, 4, 1], Ops.Concat([parts[1], parts[0]]));
    }

    public static void NamesSeveralResults()
    {
        var result = Ops.Rnn(
            Tensor.Create([1f, 2f], [2, 1, 1]),
            preState: [Tensor.Create([4f], [1, 1, 1])],
            weightList: [Tensor.Create([1f], [1, 1]), Tensor.Create([0.5f], [1, 1])],
            hiddenSize: 1,
            mode: RnnMode.RnnRelu);
        Assert.Near([3, 3.5f], result.Out);
        Assert.Near([3.5f], result.State[0]);
        result.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _ = result.State[0].Length);
    }

    public static void CallsAnOpByName()
    {
        var pooled = Ops.Call("pool2d", ("x", Image), ("kernel_size", new[] { 2, 2 }),
            ("pooling_type", "avg"), ("ceil_mode", true), ("strides", null));
        Assert.Near([2.5f], pooled.Single());
        var parts = Ops.Call("split", ("x", Image), ("sections", new[] { 1L, 1L }), ("axis", 3));
        var joined = Ops.Call("concat", ("x", parts.Reverse()), ("axis", 3)).Single();
        var scaled = Ops.Call("scale", ("x", joined), ("scale", 2f), ("bias", 0.5)).Single();
        var cast = Ops.Call("cast", ("x", scaled), ("dtype", DataType.Int8)).Single();
        Assert.Same<sbyte>([4, 2, 8, 6], cast.ToArray<sbyte>());
    }

    public static void RefusesAWrongCallByName()
    {
        Assert.Throws<NotFoundException>(() => Ops.Call("levitate"), "levitate");
        AssertRefused("axle", ("axle", 1));
        AssertRefused("twice", ("x", Image));
        AssertRefused("Guid", ("axis", Guid.Empty));
        AssertRefused("different kinds", ("axis", new object[] { 1, "two" }));

        static void AssertRefused(string word, (string, object?) argument) =>
            Assert.Throws<InvalidArgumentException>(
                () => Ops.Call("softmax", ("x", Image), argument), word);
    }

    public static void NamesTheOpThatFails()
    {
        Assert.Throws<InvalidArgumentException>(() => Ops.Softmax(Image, axis: 7), "softmax", "7");
        Assert.Throws<ArgumentNullException>(() => Ops.Relu(null!));
    }
}
