using System.Drawing;

namespace Skiff.Tests;

/// <summary>On the models that tests/ocr/toy.h describes.</summary>
internal static class OcrTests
{
    private static string Page => Toy("page.bmp");

    public static void ReadsEveryKindOfSourceAlike()
    {
        using var ocr = Load(new() { Classifier = Toy("cls") });
        using var image = Images.Read(Page);
        TextLine[] lines = [.. ocr.Read(Page)];
        Assert.Equal("红g b, gb", string.Join<TextLine>(", ", lines));
        Assert.Same<Point>(
            [new(26, 16), new(149, 16), new(149, 67), new(26, 67)], [.. lines[0].Corners]);
        Assert.Same<TextLine>(lines, [.. ocr.Read(File.ReadAllBytes(Page))]);
        var pixels = new Pixels(image.ToArray<byte>(), 320, 192, PixelFormat.Rgb, stride: 960);
        Assert.Same<TextLine>(lines, [.. ocr.Read(pixels)]);
        Parallel.For(0, 16, _ => Assert.Same<TextLine>(lines, [.. ocr.Read(Page)]));
    }

    public static void EveryOptionArrives()
    {
        using var folder = new TempFolder();
        File.WriteAllText(folder.PathOf("d.txt"), "🚤\ny\nz");
        List<string> log = [];
        var options = new OcrOptions
        {
            Dictionary = folder.PathOf("d.txt"),
            MinSide = 32,
            MaxSide = 640,
            PixelThreshold = 0.5,
            BoxThreshold = 0.4,
            UnclipRatio = 0,
            Dilate = true,
            MinConfidence = 0.1,
            LoadOptions = new() { Threads = 1, Log = (_, message) => log.Add(message) },
        };
        using var ocr = Load(options);
        TextLine line = ocr.Read(Page)[0];
        Assert.Equal("🚤y z", line.Text);
        Assert.Equal(new Point(136, 54), line.Corners[2]);
        Assert.Has(log[0], "1 thread");
        Assert.Throws<InvalidArgumentException>(
            () => Load(options with { BoxThreshold = 2 }), "box_threshold");
    }

    public static void KeepsToAllowedCharacters()
    {
        using var ocr = Load(new() { AllowedCharacters = "红g" });
        Assert.Equal("红g, g", string.Join(", ", ocr.Read(Page)));
    }

    public static void FailuresAreTyped()
    {
        var ocr = Load(null);
        var token = new CancellationToken(canceled: true);
        Assert.Throws<DataLossException>(() => ocr.Read(new byte[9]));
        var stopped = Assert.Throws<OperationCanceledException>(() => ocr.Read(Page, null, token));
        Assert.Equal(token, stopped.CancellationToken);
        Assert.Throws<DeadlineExceededException>(
            () => ocr.Read(Page, new() { Timeout = TimeSpan.Zero }));
        Assert.Throws<ResourceExhaustedException>(
            () => ocr.Read(new Pixels([], (int)Images.MaxPixels + 1, 1, PixelFormat.Gray)));
        ocr.ReleaseIdleMemory();
        ocr.Dispose();
        Assert.Throws<ObjectDisposedException>(() => ocr.Read(Page));
    }

    private static string Toy(string name) => Path.Combine(Setting.Of("SKIFF_TOY"), name);

    private static Ocr Load(OcrOptions? options) => Ocr.Load(Toy("det"), Toy("rec"), options);
}
