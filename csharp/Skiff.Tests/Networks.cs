namespace Skiff.Tests;

/// <summary>Models with made-up weights. Each has one input and one output.</summary>
internal static class Networks
{
    public const long DenseWeightBytes = 2048 * 4096 * sizeof(float);

    public static Tensor Noise(ReadOnlySpan<long> shape, int seed = 0)
    {
        var random = new Random(seed);
        var tensor = Tensor.Allocate(DataType.Float32, shape);
        using var lease = tensor.Lease<float>();
        foreach (ref float value in lease.WritableSpan)
        {
            value = random.NextSingle() - 0.5f;
        }
        return tensor;
    }

    /// <summary>Takes [N, 3, H, W] of any size, and needs 64 bytes or more for each pixel.</summary>
    public static Model Convolutional() => Of([-1, 3, -1, -1], x =>
    {
        // The softmax needs the whole of the first layer's output at once.
        var features = Ops.Softmax(
            Ops.Relu(Ops.Conv2d(x, Noise([16, 3, 3, 3]), paddings: [1, 1])));
        return Ops.Conv2d(features, Noise([2, 16, 1, 1]), strides: [2, 2]);
    });

    /// <summary>Takes [N, 2048]. It is nearly all weights.</summary>
    public static Model Dense() => Of([-1, 2048], x => Ops.Matmul(x, Noise([2048, 4096])));

    /// <summary>Takes [512, 512], and would run for many seconds: it is there to be stopped.</summary>
    public static Model Endless() => Of([512, 512], x =>
        Enumerable.Repeat(x, 5000).Aggregate((product, next) => Ops.Matmul(product, next)));

    public static Model Of(ReadOnlySpan<long> shape, Func<Tensor, Tensor> body)
    {
        using var scope = new TensorScope();
        using var graph = new GraphBuilder();
        return graph.Build(("y", body(graph.Input("x", DataType.Float32, shape))));
    }

    public static float[] Apply(this Model model, Tensor input)
    {
        using var outputs = model.Run(input);
        return outputs[0].ToArray<float>();
    }
}
