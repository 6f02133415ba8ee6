using System.Collections;

namespace Skiff.Tests;

internal static class OperatorTests
{
    public static void InfersShapesRunsAndDescribesItself()
    {
        using var tensors = new TensorScope();
        using var scope = ScopeWithInput();
        using var sum = new Operator(Unary("sum", "axis", 1));
        Assert.Equal("输出: float32[2]", sum.InferShapes(scope).Single().ToString());
        Assert.Equal(false, scope.Contains("输出"));
        sum.Run(scope);
        Assert.Near([3, 7], scope.GetTensor("输出"));
        Assert.Equal("sum(x = 输入; axis = 1) -> (out = 输出)", sum.ToString());
        Assert.Equal(
            "sum(x = 输入: float32[2, 2]; axis = 1) -> (out = 输出: float32[2])", sum.DebugString(scope));
    }

    public static void TakesPaddlesNames()
    {
        using var tensors = new TensorScope();
        using var scope = ScopeWithInput();
        using var sum = new Operator(
            new("sum") { Inputs = { ["X"] = ["输入", "输入"] }, Outputs = { ["Out"] = ["b"] } });
        Assert.Equal(("add_n", "sum"), (sum.Name, sum.Desc.Type));
        Assert.Same<string>(["输入", "输入", "b"], [.. sum.Desc.Inputs["X"], .. sum.Desc.Outputs["Out"]]);
        sum.Run(scope, "cpu");
        Assert.Near([2, 4, 6, 8], scope.GetTensor("b"));
    }

    public static void KeepsItsOwnCopyOfEachKindOfAttribute()
    {
        Assert.Equal(DataType.Int8, Kept("cast", "dtype", DataType.Int8));
        Assert.Equal(true, Kept("sum", "keepdim", true));
        Assert.Equal(1.5, Kept("scale", "bias", 1.5f));
        Assert.Equal((1L << 60) + 1, Kept("scale", "scale", (Scalar)((1L << 60) + 1)));
        Assert.Equal("NHWC", Kept("nearest_interp", "data_format", "NHWC"));
        Assert.Equal(null, Kept("sum", "axis", null));
        Assert.Same<object>([0L, 1L], KeptList("sum", "axis", Enumerable.Range(0, 2)));
        Assert.Same<object>([1.0, 2.5], KeptList("nearest_interp", "scale", new object[] { 1, 2.5 }));

        static object? Kept(string type, string name, object? value)
        {
            OpDesc desc = Unary(type, name, value);
            using var op = new Operator(desc);
            desc.Attributes[name] = op.Desc.Attributes[name] = "changed";
            return op.Desc.Attributes.TryGetValue(name, out object? kept) ? kept : null;
        }

        static object[] KeptList(string type, string name, object value) =>
            [.. (IEnumerable)Kept(type, name, value)!];
    }

    public static void IsCheckedWhenItIsMade()
    {
        using var axis = Tensor.Create([1], []);
        Assert.Throws<NotFoundException>(() => new Operator(new("卷积")).Dispose(), "'卷积'");
        AssertRefused(Unary("add"), "'y' is missing");
        AssertRefused(Unary("softmax", "轴", 1), "'轴'");
        AssertRefused(Unary("softmax", "axis", 0.5), "0.5");
        AssertRefused(Unary("softmax", "axis", Guid.Empty), "Guid");
        AssertRefused(Unary("sum", "axis", axis), "'axis' is a tensor");

        static void AssertRefused(OpDesc desc, string words) =>
            Assert.Throws<InvalidArgumentException>(() => new Operator(desc).Dispose(), words);
    }

    public static void ARunThatFailsSetsNothing()
    {
        using var tensors = new TensorScope();
        using var scope = ScopeWithInput();
        OpDesc desc = Unary("matmul");
        desc.Inputs["y"] = ["权重"];
        using var matmul = new Operator(desc);
        Assert.Throws<NotFoundException>(() => matmul.Run(scope), "matmul", "'权重'");
        scope.Set("权重", Tensor.Allocate(DataType.Float32, [3, 3]));
        Assert.Throws<InvalidArgumentException>(() => matmul.InferShapes(scope), "[3, 3]");
        Assert.Throws<InvalidArgumentException>(() => matmul.Run(scope), "[3, 3]");
        Assert.Throws<InvalidArgumentException>(() => matmul.Run(scope, "abacus"), "abacus");
        Assert.Throws<UnavailableException>(() => matmul.Run(scope, "cuda:99"), "cuda");
        Assert.Equal(false, scope.Contains("输出"));
    }

    public static async Task ThreadsShareAnOperatorAndAParent()
    {
        using var tensors = new TensorScope();
        using var parent = ScopeWithInput();
        using var add = new Operator(new("add")
        {
            Inputs = { ["x"] = ["total"], ["y"] = ["输入"] },
            Outputs = { ["out"] = ["total"] },
        });
        await OnFourThreads(thread =>
        {
            using var own = parent.NewChild();
            own.Set("total", Tensor.Create<float>([thread], []));
            for (int i = 0; i < 100; i++)
            {
                add.Run(own);
            }
            Assert.Equal(thread + 400f, own.GetTensor("total").ToArray<float>()[3]);
        });
    }

    public static async Task DisposingDuringRunsIsSafe()
    {
        for (int round = 0; round < 20; round++)
        {
            using var exp = new Operator(Unary("exp"));
            using var scope = ScopeWithInput();
            IDisposable victim = round % 2 == 0 ? exp : scope;
            await OnFourThreads(_ => Assert.Throws<ObjectDisposedException>(() =>
            {
                for (int run = 0; ; run++)
                {
                    exp.Run(scope);
                    if (run == 20)
                    {
                        victim.Dispose();
                    }
                }
            }));
            exp.Dispose();
            Assert.Equal("disposed operator", exp.ToString());
        }
    }

    public static async Task AnyThreadMayAskTheRegistry()
    {
        string[] names = [.. OpRegistry.Names];
        Assert.Has(string.Join(' ', names), " conv2d ", " save_combine ");
        Assert.Same<string>([.. names.Order(StringComparer.Ordinal)], names);
        await OnFourThreads(_ => Array.ForEach(
            names, name => Assert.Has(OpRegistry.OpDefText(name), $"type: \"{name}\"")));
        Assert.Throws<NotFoundException>(() => OpRegistry.OpDefText("卷积"), "卷积");
    }

    private static Scope ScopeWithInput()
    {
        using var input = Tensor.Create([1f, 2f, 3f, 4f], [2, 2]);
        var scope = new Scope();
        scope.Set("输入", input);
        return scope;
    }

    private static OpDesc Unary(string type) =>
        new(type) { Inputs = { ["x"] = ["输入"] }, Outputs = { ["out"] = ["输出"] } };

    private static OpDesc Unary(string type, string attribute, object? value)
    {
        OpDesc desc = Unary(type);
        desc.Attributes[attribute] = value;
        return desc;
    }

    private static Task OnFourThreads(Action<int> work) =>
        Task.WhenAll(Enumerable.Range(0, 4).Select(
            thread => Task.Factory.StartNew(() => work(thread), TaskCreationOptions.LongRunning)));
}
