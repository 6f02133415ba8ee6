using static Skiff.Tests.ResidentMemory;

namespace Skiff.Tests;

internal static class ThreadTests
{
    public static void SixteenThreadsWithMixedShapesGiveTheSerialResults()
    {
        using var scope = new TensorScope();
        using var model = Networks.Convolutional();
        AssertThreadsAgree(model, i => Networks.Noise([1 + i % 3, 3, 5 + 7 * i, 90 - 5 * i], i), 32);
    }

    [InOwnProcess]
    public static void SixteenThreadsShareOneCopyOfTheWeights()
    {
        using var scope = new TensorScope();
        using var model = Networks.Dense();
        long start = Settled();
        AssertThreadsAgree(model, i => Networks.Noise([1 + i % 5, 2048], i), 4);
        AssertGrowth(Networks.DenseWeightBytes / 2, Settled() - start, "16 threads");
    }

    [InOwnProcess]
    public static void AThousandShortLivedThreadsLeaveNothing()
    {
        using var model = Demo.Digits();
        using var images = Demo.Images();
        string wrong = new('x', 16_000);
        void RunAndFail()
        {
            model.Run(images).Dispose();
            Assert.Throws<NotFoundException>(() => Model.Load(wrong));
        }
        void OnNewThreads(int count)
        {
            for (int i = 0; i < count; i++)
            {
                var thread = new Thread(RunAndFail);
                thread.Start();
                thread.Join();
                if (i % 50 == 49)
                {
                    // The runtime's own record of a thread lasts until its object is finalized.
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                }
            }
        }
        OnNewThreads(100);
        var (start, threads) = (Settled(), ThreadCount());
        OnNewThreads(1000);
        AssertGrowth(2 * Megabyte, Settled() - start, "1,000 threads");
        // The runtime starts one for background collections when it sees fit.
        Assert.Below(threads + 2, ThreadCount(), "the number of threads");
    }

    private static int ThreadCount() => Directory.GetDirectories("/proc/self/task").Length;

    private static void AssertThreadsAgree(Model model, Func<int, Tensor> inputOf, int runsEach)
    {
        const int Threads = 16;
        Tensor[] inputs = [.. Enumerable.Range(0, Threads).Select(inputOf)];
        float[][] serial = Array.ConvertAll(inputs, model.Apply);
        using var start = new Barrier(Threads);
        void RunFrom(int first)
        {
            start.SignalAndWait();
            foreach (int i in Enumerable.Range(first, runsEach).Select(run => run % Threads))
            {
                Assert.Same<float>(serial[i], model.Apply(inputs[i]));
            }
        }
        Task.WaitAll([.. Enumerable.Range(0, Threads).Select(first =>
            Task.Factory.StartNew(() => RunFrom(first), TaskCreationOptions.LongRunning))]);
    }
}
