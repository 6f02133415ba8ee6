using static Skiff.Tests.ResidentMemory;

namespace Skiff.Tests;

internal static class MemoryTests
{
    [InOwnProcess]
    public static void AMillionDisposedTensorsLeaveNothing()
    {
        using var scope = new TensorScope();
        float[] values = new float[256];
        void MakeAndDispose(int count)
        {
            for (int i = 0; i < count; i++)
            {
                (i % 2 == 0 ? Tensor.Create(values, [256]) : Tensor.Wrap(values, [256])).Dispose();
            }
        }
        // The collector sizes its own tables by the processor's cache, and fills them on first use.
        MakeAndDispose(1_000_000);
        Settled();
        long start = Settled();
        MakeAndDispose(1_000_000);
        AssertGrowth(4 * Megabyte, Settled() - start, "a million disposed tensors");
    }

    [InOwnProcess]
    public static void AMillionForgottenTensorsStayBounded() => AssertForgets(1_000_000, 4096);

    // These make too little managed garbage ever to cause a collection by themselves.
    [InOwnProcess]
    public static void LargeForgottenTensorsStayBounded() => AssertForgets(4000, Megabyte);

    [InOwnProcess]
    public static void ForgottenModelsAndGraphsStayBounded()
    {
        using var weights = Networks.Noise([1024, 1024]);
        AssertBounded(250, "models", () => Networks.Of([-1, 1024], x => Ops.Matmul(x, weights)));
        AssertBounded(250, "graphs",
            () => Ops.Matmul(new GraphBuilder().Input("x", DataType.Float32, [-1, 1024]), weights));
    }

    // These are too small for their bytes to cause a collection.
    [InOwnProcess]
    public static void ForgottenModelsKeepFewFilesOpen()
    {
        static int OpenFiles() => Directory.GetFileSystemEntries("/proc/self/fd").Length;
        Demo.Digits().Dispose();
        int start = OpenFiles();
        for (int i = 0; i < 300; i++)
        {
            Demo.Digits();
            Assert.Below(100, OpenFiles() - start, "the growth in open files");
        }
    }

    [InOwnProcess]
    public static void ForgottenOcrsStayBounded()
    {
        string toy = Setting.Of("SKIFF_TOY");
        byte[] blank = new byte[960 * 960];
        AssertBounded(100, "Ocrs", () => Ocr.Load(Path.Combine(toy, "det"), Path.Combine(toy, "rec"))
            .Read(new Pixels(blank, 960, 960, PixelFormat.Gray)));
    }

    [InOwnProcess]
    public static void ForgottenScopesStayBounded()
    {
        using var megabyte = Networks.Noise([1 << 18]);
        using var exp = new Operator(new OpDesc("exp")
        {
            Inputs = { ["x"] = ["x"] },
            Outputs = { ["out"] = ["y"] },
        });
        using var shared = new Scope();
        shared.Set("x", megabyte);
        AssertBounded(1000, "scopes", () => exp.Run(shared.NewChild()));
        AssertBounded(1000, "tensor scopes", () => _ = (new TensorScope(), megabyte.Clone()));
    }

    // The collector knows of arrays, but not of the memory behind a manager.
    [InOwnProcess]
    public static void ForgottenWrappersAndLeasesStayBounded()
    {
        using var megabyte = Networks.Noise([1 << 18]);
        AssertBounded(1000, "leases", () =>
        {
            using var copy = megabyte.Clone();
            copy.Lease<float>();
        });
        AssertBounded(1000, "wrappers of leases",
            () => Tensor.Wrap(megabyte.Clone().Lease<float>().Memory, [1 << 18]));
        float[] values = megabyte.ToArray<float>();
        AssertBounded(1000, "wrappers", () => Tensor.Wrap(values.ToArray(), [1 << 18]));
    }

    [InOwnProcess]
    public static void ACollectionSurvivesAFinalizerThatWaitsForIt()
    {
        object gate = new();
        lock (gate)
        {
            new Action(() => _ = new LocksWhenFinalized(gate))();
            using var large = Tensor.Allocate(DataType.UInt8, [100 * Megabyte]);
            Assert.Equal(false, Native.IsCollectionDue());
        }
    }

    [InOwnProcess]
    public static void DisposedTensorsCauseNoCollections()
    {
        Tensor.Allocate(DataType.UInt8, [20 * Megabyte]).Dispose();
        GC.Collect();
        int collections = GC.CollectionCount(GC.MaxGeneration);
        for (int i = 0; i < 50; i++)
        {
            Tensor.Allocate(DataType.UInt8, [20 * Megabyte]).Dispose();
        }
        Assert.Equal(collections, GC.CollectionCount(GC.MaxGeneration));
    }

    [InOwnProcess]
    public static void LoadingAndDisposing200TimesReturnsToTheStart()
    {
        using var images = Demo.Images();
        List<Model> disposed = []; // No finalizer can make up for a Dispose that frees nothing.
        void LoadAndDispose(int count)
        {
            for (int i = 0; i < count; i++)
            {
                using var model = Model.Load(Demo.PathOf(i % 2 == 0 ? "pdmodel" : "pir"));
                model.Run(images).Dispose();
                disposed.Add(model);
            }
        }
        LoadAndDispose(200); // Methods are compiled again once they have been called often.
        Settled();
        long start = Settled();
        LoadAndDispose(200);
        AssertGrowth(2 * Megabyte, Settled() - start, "200 loads");
        GC.KeepAlive(disposed);
    }

    [InOwnProcess]
    public static void RandomShapesAddUnderFivePercentToTheLargest()
    {
        const int Side = 192;
        using var model = Networks.Convolutional();
        float[] pixels = new float[3 * Side * Side];
        void Run(int height, int width)
        {
            using var image = Tensor.Wrap(pixels.AsMemory(0, 3 * height * width), [1, 3, height, width]);
            model.Run(image).Dispose();
        }
        Run(Side, Side);
        Settled(); // The first measurement loads code of its own.
        long start = Settled();
        var random = new Random(1);
        for (int i = 0; i < 2000; i++)
        {
            Run(random.Next(1, Side + 1), random.Next(1, Side + 1));
        }
        AssertGrowth(start / 20, Settled() - start, "2,000 shapes");
    }

    [InOwnProcess]
    public static void IdleMemoryIsGivenBack()
    {
        using var model = Networks.Convolutional();
        using var image = Networks.Noise([1, 3, 1024, 1024]);
        float[] expected = model.Apply(image);
        long start = Settled();
        model.ReleaseIdleMemory();
        AssertGrowth(-48 * Megabyte, Settled() - start, "releasing idle memory");
        Assert.Same<float>(expected, model.Apply(image));
    }

    /// <summary>Asserts that the peak stays far below the gigabyte or so that is forgotten.</summary>
    private static void AssertBounded(int count, string what, Action forget)
    {
        long start = Settled(), peak = start;
        for (int i = 0; i < count; i++)
        {
            forget();
            peak = Math.Max(peak, Environment.WorkingSet);
        }
        AssertGrowth(256 * Megabyte, peak - start, $"{count} forgotten {what}");
    }

    private static void AssertForgets(int count, long bytes)
    {
        byte[] values = new byte[bytes];
        long start = Settled(), peak = start;
        for (int i = 0; i < count; i++)
        {
            Tensor.Create(values, [bytes]);
            if (i % (count / 400) == 0)
            {
                peak = Math.Max(peak, Environment.WorkingSet);
            }
        }
        AssertGrowth(count * bytes / 8, peak - start, $"{count} forgotten tensors of {bytes} bytes");
    }

    private sealed class LocksWhenFinalized(object gate)
    {
        ~LocksWhenFinalized()
        {
            Monitor.Enter(gate);
            Monitor.Exit(gate);
        }
    }
}
