namespace Skiff.Tests;

internal static class LifetimeTests
{
    public static void DisposingTwiceIsHarmlessAndLaterUseThrows()
    {
        var model = Demo.Digits();
        var images = Demo.Images();
        using var clone = images.Clone();
        var outputs = model.Run(images);
        float[] scores = outputs[0].ToArray<float>();

        images.Dispose();
        images.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _ = images.Rank, "Tensor");
        Assert.Throws<ObjectDisposedException>(() => model.Run(images), "Tensor");
        Assert.Throws<ObjectDisposedException>(() => Ops.Add(clone, images), "Tensor");
        Assert.Equal("disposed tensor", images.ToString());

        model.Dispose();
        model.Dispose();
        Assert.Throws<ObjectDisposedException>(() => model.Run(clone), "Model");
        Assert.Same<float>(scores, outputs[0].ToArray<float>());
        Assert.Equal(640, clone.Length);

        outputs.Dispose();
        outputs.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _ = outputs[0].Length, "Tensor");
    }

    public static void ObjectsMayBeDisposedOfInAnyOrder()
    {
        var random = new Random(1);
        for (int round = 0; round < 100; round++)
        {
            var (scope, graph, digits) = (new TensorScope(), new GraphBuilder(), Demo.Digits());
            var symbol = graph.Input("x", DataType.Float32, [-1, 1, 8, 8]);
            var model = graph.Build(("y", digits.Run(symbol)[0]));
            var images = Demo.Images();
            var outputs = model.Run(images);
            float[] scores = outputs[0].ToArray<float>();
            using var lease = outputs[0].Lease<float>();

            IDisposable[] all = [scope, graph, digits, symbol, model, images, outputs, outputs[0]];
            IDisposable[] twice = [.. all, .. all];
            random.Shuffle(twice);
            Array.ForEach(twice, item => item.Dispose());
            Assert.Same(scores, lease.Span);
            Assert.Throws<ObjectDisposedException>(() => graph.Build(), "GraphBuilder");
        }
    }

    [InOwnProcess]
    public static void ExitingWhileOtherThreadsRunIsClean()
    {
        var model = Networks.Convolutional();
        var image = Networks.Noise([1, 3, 256, 256]);
        var running = new CountdownEvent(4);
        void RunForever()
        {
            model.Run(image).Dispose();
            running.Signal();
            while (true)
            {
                model.Run(image).Dispose();
                Demo.Digits().Dispose();
            }
        }
        for (int i = 0; i < running.InitialCount; i++)
        {
            new Thread(RunForever) { IsBackground = true }.Start();
        }
        Assert.Equal(true, running.Wait(TimeSpan.FromMinutes(1)));
    }

    public static void TheLastUserFrees()
    {
        var tensor = Demo.Images();
        TensorHandle handle = tensor.Handle;
        using (var call = new Call())
        {
            call.BorrowAll([tensor, tensor]);
            tensor.Dispose();
            Assert.Equal(false, handle.IsClosed);
            Assert.Throws<ObjectDisposedException>(() => _ = tensor.Rank);
        }
        Assert.Equal(true, handle.IsClosed);
    }

    public static void AFailedCallReturnsWhatItBorrowed()
    {
        var good = Demo.Images();
        TensorHandle handle = good.Handle;
        Assert.Throws<ArgumentNullException>(() => Ops.Concat([good, null!]));
        Assert.Throws<InvalidArgumentException>(() => Ops.Concat([good], axis: 9));
        good.Dispose();
        Assert.Equal(true, handle.IsClosed);
    }

    public static void DisposingDuringRunsIsSafe()
    {
        const int Threads = 4;
        for (int round = 0; round < 20; round++)
        {
            using var model = Demo.Digits();
            using var images = Demo.Images();
            using var expected = model.Run(images);
            using var running = new CountdownEvent(Threads);
            void RunUntilDisposed()
            {
                running.Signal();
                while (true)
                {
                    using var outputs = model.Run(images);
                    Assert.Same<float>(expected[0].ToArray<float>(), outputs[0].ToArray<float>());
                }
            }
            Task[] runners = [.. Enumerable.Range(0, Threads).Select(_ => Task.Factory.StartNew(
                () => Assert.Throws<ObjectDisposedException>(RunUntilDisposed),
                TaskCreationOptions.LongRunning))];
            running.Wait();
            (round % 2 == 0 ? (IDisposable)model : images).Dispose();
            Assert.Equal(true, Task.WaitAll(runners, TimeSpan.FromMinutes(1)));
        }
    }
}
