using Skiff;

/// <summary>Calls each method of the class in schema/api/parrot.pbtxt.</summary>
internal static class Pipeline
{
    public static void Run()
    {
        var speech = new SpeechOptions
        {
            IsClear = false,
            Seeds = long.MaxValue,
            Pitch = 0.25,
            Greeting = "模型",
            Mood = Mood.Calm,
            Limit = 0,
            Words = ["", "🚤"],
            Beats = [4, -5],
            Answers = [true, false],
        };
        var limited = new RunOptions { Timeout = TimeSpan.FromDays(1), OutputDevice = "cuda:2" };
        using var nameless = Parrot.Nameless();
        using var parrot = Parrot.Hatch("Polly", new()
        {
            Threads = 3,
            Log = (level, text) => Print(text, level == SkiffLogLevel.Warning),
        });
        using var seven = Tensor.Create([7], []);
        using var copy = parrot.Copy(seven);
        Print(nameless.Say(false, 1, 0.5, PixelFormat.Gray));
        Print(parrot.Say(true, long.MinValue, -1.5, PixelFormat.Bgra, speech, limited));
        Print(parrot.Measure("a"), parrot.Measure(new byte[2]),
            parrot.Measure(new Pixels(new byte[3], 3, 1, PixelFormat.Gray)), copy);
        Report report = parrot.Describe();
        Print(report.IsFed, report.Seeds, report.Mood == Mood.VeryLoud, Text(report.Words));
        Print(report.Nap.TotalMilliseconds, report.Device, report.Dtype == DataType.Int16);
        Print(Text(report.Shape.ToArray()), report.Perch.Height);
        Print(report.Feathers.SequenceEqual([new() { Lengths = [0.5, 1.5] }, new()]));
        Print(report.ToString().Contains("[0.5, 1.5]"));
        parrot.Sleep();
        try
        {
            parrot.Sleep(cancellationToken: new(canceled: true));
        }
        catch (OperationCanceledException woken)
        {
            Print(woken.Message);
        }
    }

    private static void Print(params object[] values) => Console.WriteLine(
        Text(values.Select(value => value is bool flag ? (flag ? "true" : "false") : value)));

    private static string Text<T>(IEnumerable<T> values) => $"[{string.Join(", ", values)}]";
}
