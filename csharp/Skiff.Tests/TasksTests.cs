namespace Skiff.Tests;

/// <summary>On the models that tests/tasks/toys.h describes.</summary>
internal static class TasksTests
{
    private static string Photo => Toy("photo.bmp");

    public static void DetectsInEveryKindOfSource()
    {
        using var detector = Detector.Load(Toy("detector"));
        Detection[] objects = [.. detector.Detect(Photo)];
        Detection blue = objects[0];
        Assert.Equal("蓝", blue.Label);
        Assert.Same<double>(
            [0.875, 144, 24, 168, 48], [blue.Score, blue.Left, blue.Top, blue.Right, blue.Bottom]);
        Assert.Same<Detection>(objects, [.. detector.Detect(File.ReadAllBytes(Photo))]);
        Parallel.For(0, 16, _ => Assert.Same<Detection>(objects, [.. detector.Detect(Photo)]));
        Assert.Throws<InvalidArgumentException>(() => Classifier.Load(Toy("detector")), "Detector");
    }

    public static void ReadsStreamsAndWorksInTheBackground()
    {
        var detector = Detector.Load(Toy("detector"));
        Detection[] objects = [.. detector.Detect(Photo)];
        using var file = File.OpenRead(Photo);
        Assert.Same<Detection>(objects, [.. detector.Detect(file)]);
        file.Position = 0;
        Task<IReadOnlyList<Detection>>[] tasks =
        [
            detector.DetectAsync(Photo),
            detector.DetectAsync(File.ReadAllBytes(Photo)),
            detector.DetectAsync(file, new() { Timeout = TimeSpan.FromHours(1) }),
        ];
        var cancelled = detector.DetectAsync(Photo, null, new CancellationToken(canceled: true));
        var late = detector.DetectAsync(Photo, new() { Timeout = TimeSpan.Zero });
        detector.Dispose();
        Array.ForEach(tasks, task => Assert.Same<Detection>(objects, [.. task.Result]));
        Task.WaitAny(cancelled);
        Assert.Equal(true, cancelled.IsCanceled);
        Assert.Throws<DeadlineExceededException>(() => late.GetAwaiter().GetResult());
    }

    public static void AStalledStreamMeetsTheTimeout()
    {
        using var detector = Detector.Load(Toy("detector"));
        var options = new RunOptions { Timeout = TimeSpan.FromMilliseconds(20) };
        Assert.Throws<DeadlineExceededException>(
            () => detector.DetectAsync(new Stalled(), options).GetAwaiter().GetResult(), "stream");
    }

    public static void ClassifiesWithOptions()
    {
        using var classifier = Classifier.Load(
            Toy("classifier"),
            new() { Labels = ["a", "b", "c"], TopK = 1, Transform = new() { Bgr = true } });
        Assert.Equal("c", classifier.Classify(Photo).Single().Label);
    }

    public static void SegmentsAndTransforms()
    {
        using var segmenter = Segmenter.Load(Toy("segmenter"));
        using var mask = segmenter.Segment(Photo);
        Assert.Same<long>([96, 192], mask.Shape);
        Assert.Equal(3, mask.ToArray<int>()[(30 * 192) + 150]);
        using var transform = Transform.Create(
            new() { Width = 1, Height = 1, Interpolation = Interpolation.Nearest, Mean = [0.25] });
        using var input = transform.Apply(Photo);
        Assert.Near([0.75f, 0.75f, 0.75f], input);
    }

    private static string Toy(string name) => Path.Combine(Setting.Of("SKIFF_TOY"), "tasks", name);

    private sealed class Stalled : MemoryStream
    {
        public override async Task<int> ReadAsync(
            byte[] buffer, int offset, int count, CancellationToken cancellationToken)
        {
            await Task.Delay(Timeout.Infinite, cancellationToken);
            return 0;
        }
    }
}
