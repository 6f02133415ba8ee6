using Skiff;

var x = Tensor.Create([-6f, 0, 2], [3]);
Console.WriteLine(Ops.SoftClip(x, limit: 2).ToArray<float>()[0]);
