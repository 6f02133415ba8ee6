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

    public static void TheLastUserFrees()
    {
        var tensor = Demo.Images();
        using (var call = new Call())
        {
            call.BorrowAll([tensor, tensor]);
            tensor.Dispose();
            Assert.Equal(false, tensor.Handle.IsClosed);
            Assert.Throws<ObjectDisposedException>(() => _ = tensor.Rank);
        }
        Assert.Equal(true, tensor.Handle.IsClosed);
    }

    public static void AFailedCallReturnsWhatItBorrowed()
    {
        var good = Demo.Images();
        Assert.Throws<ArgumentNullException>(() => Ops.Concat([good, null!]));
        Assert.Throws<InvalidArgumentException>(() => Ops.Concat([good], axis: 9));
        good.Dispose();
        Assert.Equal(true, good.Handle.IsClosed);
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
