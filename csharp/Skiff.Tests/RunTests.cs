namespace Skiff.Tests;

internal static class RunTests
{
    private static readonly TimeSpan Soon = TimeSpan.FromMilliseconds(50);

    public static void ShapesABAGiveIdenticalResultsForA()
    {
        using var model = Networks.Convolutional();
        using var a = Networks.Noise([1, 3, 33, 47]);
        using var b = Networks.Noise([2, 3, 120, 61]);
        float[] first = model.Apply(a);
        model.Apply(b);
        Assert.Same<float>(first, model.Apply(a));
    }

    public static void RowsOfABatchEqualTheRowsRunAlone()
    {
        using var scope = new TensorScope();
        using var model = Demo.Digits();
        var rows = Ops.SplitWithNum(Demo.Images(), 10);
        Assert.Same<float>(model.Apply(Demo.Images()), [.. rows.SelectMany(model.Apply)]);
    }

    public static void ProfilesEachOpWhenAsked()
    {
        using var scope = new TensorScope();
        using var model = Networks.Convolutional();
        var image = Networks.Noise([1, 3, 64, 64]);
        Assert.Equal(0, model.Run(image).Profile.Count);
        var profile = model.Run([("x", image)], new() { Profile = true }).Profile;
        OpTime fused = profile.Single(time => time.Op.EndsWith("+relu"));
        Assert.Has(fused.ToString(), "conv2d", "64, 64", "µs");
        Assert.Has(fused.Origin, "op 0");
        Assert.Below(fused.Time.Ticks, 0, "no time at all");
    }

    public static void StopsAtItsTimeout()
    {
        using var scope = new TensorScope();
        using var endless = Networks.Endless();
        var x = Tensor.Allocate(DataType.Float32, [512, 512]);
        foreach (TimeSpan timeout in new[] { Soon, TimeSpan.Zero, TimeSpan.MinValue })
        {
            Assert.Throws<DeadlineExceededException>(
                () => endless.Run([x], new() { Timeout = timeout }), "deadline");
        }
        using var digits = Demo.Digits();
        foreach (TimeSpan timeout in new[] { TimeSpan.MaxValue, Timeout.InfiniteTimeSpan })
        {
            Assert.Equal(100, digits.Run([Demo.Images()], new() { Timeout = timeout })[0].Length);
        }
    }

    public static void StopsWhenCancelled()
    {
        using var model = Networks.Endless();
        using var x = Tensor.Allocate(DataType.Float32, [512, 512]);
        using var source = new CancellationTokenSource(Soon);
        void Run() => model.Run([x], cancellationToken: source.Token);
        Assert.Equal(source.Token, Assert.Throws<OperationCanceledException>(Run).CancellationToken);
        // By now the token is cancelled before the run starts.
        Assert.Equal(source.Token, Assert.Throws<OperationCanceledException>(Run).CancellationToken);
    }

    public static void ACancelledTaskReturnsItsInputs()
    {
        using var model = Networks.Endless();
        foreach (TimeSpan delay in new[] { TimeSpan.Zero, Soon })
        {
            using var source = new CancellationTokenSource(delay);
            var x = Tensor.Allocate(DataType.Float32, [512, 512]);
            TensorHandle handle = x.Handle;
            var task = model.RunAsync([x], cancellationToken: source.Token);
            x.Dispose();
            Assert.Throws<OperationCanceledException>(() => task.GetAwaiter().GetResult());
            Assert.Equal((true, true), (task.IsCanceled, handle.IsClosed));
        }
    }

    public static async Task ASubmittedRunOutlivesItsModelAndInputs()
    {
        for (int round = 0; round < 50; round++)
        {
            var (model, images) = (Demo.Digits(), Demo.Images());
            float[] expected = model.Apply(images);
            List<(string, Tensor)> inputs = [("image", images)];
            var task = model.RunAsync(inputs);
            inputs.Clear();
            images.Dispose();
            model.Dispose();
            using var outputs = await task;
            Assert.Same<float>(expected, outputs[0].ToArray<float>());
        }
    }

    public static void ATaskCarriesItsFailure()
    {
        using var model = Demo.Digits();
        using var flat = Tensor.Allocate(DataType.Float32, [64]);
        var task = model.RunAsync([flat]);
        Assert.Throws<InvalidArgumentException>(() => task.GetAwaiter().GetResult(), "'image'");
    }
}
