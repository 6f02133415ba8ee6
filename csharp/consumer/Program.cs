// Usage: Consumer DEMO
// Fails unless the demo model agrees with Paddle. Prints the path of each native library in use.
// `skiff bind` writes the class Digits.
using System.Diagnostics;
using Skiff;

using var scope = new TensorScope();
using var model = Digits.Load(Path.Combine(args[0], "pir"));
var scores = model.Run(image: Tensor.Load(Path.Combine(args[0], "images.npy"))).FetchName0;
var expected = Tensor.Load(Path.Combine(args[0], "probabilities.npy"));
if (!Ops.Subtract(scores, expected).ToArray<float>().All(error => Math.Abs(error) < 1e-5))
{
    throw new InvalidDataException($"expected {expected}, found {scores}");
}

foreach (ProcessModule module in Process.GetCurrentProcess().Modules)
{
    Console.WriteLine(module.FileName);
}
