// Usage: ClassifyDigits MODEL IMAGES.npy
using Skiff;

using var model = Model.Load(args[0]);
using var images = Tensor.Load(args[1]); // float32[N, 1, 8, 8]
using var outputs = model.Run(("image", images));

foreach (var (pixels, scores) in
    images.ToArray<float>().Chunk(64).Zip(outputs[0].ToArray<float>().Chunk(10)))
{
    int best = Array.IndexOf(scores, scores.Max());
    for (int i = 0; i < 64; i++)
    {
        Console.Write(pixels[i] > 0.6f ? "##" : pixels[i] > 0.2f ? "::" : "  ");
        if (i == 31) Console.Write($"  is a {best} ({(int)(scores[best] * 100)}%)");
        if (i % 8 == 7) Console.WriteLine();
    }
    Console.WriteLine();
}
