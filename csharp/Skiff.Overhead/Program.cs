// Times calls whose native work is next to nothing: the model only gives its input's shape.
using System.Diagnostics;
using Skiff;

using var graph = new GraphBuilder();
using var symbol = graph.Input("x", DataType.Float32, [-1]);
using var shape = Ops.Shape(symbol);
using var model = graph.Build([("shape", shape)], new() { Threads = 1 });
using var neverCancelled = new CancellationTokenSource();

foreach (int length in new[] { 1, 16 << 20 })
{
    float[] values = new float[length];
    using var x = Tensor.Wrap(values, [length]);
    Console.WriteLine($"{length} elements");
    Report("run", () => model.Run(x).Dispose());
    Report("run by name", () => model.Run(("x", x)).Dispose());
    Report("run with a token", () => model.Run([x], null, neverCancelled.Token).Dispose());
    Report("wrap and run", () =>
    {
        using var wrapped = Tensor.Wrap(values, [length]);
        model.Run(wrapped).Dispose();
    });
    Report("lease", () => x.Lease<float>().Dispose());
    Report("one op", () => Ops.Shape(x).Dispose());
}

// The first half of the batches is for the JIT compiler to finish.
static void Report(string name, Action call)
{
    const int Batch = 1000;
    List<double> times = [];
    for (var total = Stopwatch.StartNew(); total.Elapsed < TimeSpan.FromSeconds(1.5);)
    {
        long start = Stopwatch.GetTimestamp();
        for (int i = 0; i < Batch; i++)
        {
            call();
        }
        times.Add(Stopwatch.GetElapsedTime(start).TotalMicroseconds / Batch);
    }
    double[] warm = [.. times.Skip(times.Count / 2).Order()];
    Console.WriteLine($"  {name,-18}{warm[warm.Length / 2],6:F2} µs");
}
