namespace Skiff.Tests;

internal static class TensorScopeTests
{
    private static Tensor One() => Tensor.Create([1f], [1]);

    public static void DisposesOfAllThatIsMadeInIt()
    {
        using var before = One();
        using var model = Demo.Digits();
        List<Tensor> made;
        using (new TensorScope())
        {
            made = [One(), Tensor.Wrap(new int[1], []), Ops.Relu(before), .. model.Run(Demo.Images())];
        }
        made.ForEach(Assert.Disposed);
        Assert.Near([1], before);
    }

    public static void AKeptTensorMovesOutByOneScope()
    {
        using var outer = new TensorScope();
        Tensor once, twice;
        using (var inner = new TensorScope())
        {
            once = inner.Keep(inner.Keep(One()));
            twice = inner.Keep(Ops.Split(One(), [1]))[0];
        }
        Assert.Near([1], once);
        outer.Keep(twice);
        outer.Dispose();
        Assert.Disposed(once);
        Assert.Near([1], twice);
        Assert.Throws<ObjectDisposedException>(() => outer.Keep(once), "TensorScope");
    }

    public static async Task FollowsItsCodeAcrossAwaitAndNoOther()
    {
        using var model = Demo.Digits();
        var resume = new TaskCompletionSource();
        async Task<Tensor[]> MakeInAScope()
        {
            using var scope = new TensorScope();
            await resume.Task;
            return [await Task.Run(One), .. await model.RunAsync([Demo.Images()]), One()];
        }
        var suspended = MakeInAScope();
        using var meanwhile = One();
        resume.SetResult();
        Array.ForEach(await suspended, Assert.Disposed);
        Assert.Near([1], meanwhile);
    }

    public static async Task ATaskThatOutlastsItsScopeUsesTheOuterOne()
    {
        var resume = new TaskCompletionSource();
        using var outer = new TensorScope();
        Task<Tensor> late;
        using (new TensorScope())
        {
            late = resume.Task.ContinueWith(_ => One());
        }
        resume.SetResult();
        Assert.Near([1], await late);
        outer.Dispose();
        Assert.Disposed(await late);
    }
}
