// Usage: FineTune MODEL IMAGES.npy LABELS.npy PREFIX
// Teaches the digit classifier to read mirror writing, by running Adam on its last layer.
using Skiff;

string[] lastLayer = ["linear_0.w_0", "linear_0.b_0"];

using var scope = new TensorScope();
using var classifier = Model.Load(args[0]);
using var lossAndGradients = LossAndGradients();
var images = Ops.Flip(Tensor.Load(args[1]), [-1]);
var labels = Ops.Reshape(Tensor.Load(args[2]), [-1, 1]);
var weights = lastLayer.Select(name => new Weight(name, classifier.Parameter(name))).ToArray();

for (int step = 0; step <= 50; step++)
{
    var outputs = lossAndGradients.Run(
        [("images", images), ("labels", labels), .. weights.Select(weight => weight.Entry)]);
    Array.ForEach(weights, weight => weight.Improve(outputs[weight.Entry.Name]));
    if (step % 10 == 0)
    {
        Console.WriteLine(FormattableString.Invariant($"loss {outputs["loss"].ToArray<float>()[0]:F4}"));
    }
}

using var tuned = classifier.WithParameters([.. weights.Select(weight => weight.Entry)]);
tuned.Save(args[3]);

// Takes a batch and the layer's weights. Gives the loss, and its gradient by each weight.
Model LossAndGradients()
{
    using var graph = new GraphBuilder();
    var batch = graph.Input("images", DataType.Float32, [-1, 1, 8, 8]);
    var digits = graph.Input("labels", DataType.Int64, [-1, 1]);
    using var trainable = classifier.WithParameters([.. classifier.Parameters
        .Where(info => lastLayer.Contains(info.Name))
        .Select(info => (info.Name, graph.Input(info.Name, info.DataType, [.. info.Shape])))]);
    var chances = trainable.Run(batch)[0];
    var loss = Ops.Mean(Ops.CrossEntropyWithSoftmax(chances, digits, useSoftmax: false).Loss);
    var gradients = graph.Backward(loss, noGrad: batch);
    return graph.Build([("loss", loss), .. lastLayer.Select(name => (name, gradients[name]))]);
}

// A weight, with what Adam remembers of its gradients.
internal sealed class Weight(string name, Tensor initial)
{
    private readonly Tensor _rate = Tensor.Create([0.005f], [1]);
    private (Tensor, Tensor) _moments = (Ops.FullLike(initial), Ops.FullLike(initial));
    private (Tensor, Tensor) _powers = (Tensor.Create([0.9f], [1]), Tensor.Create([0.999f], [1]));

    public (string Name, Tensor Tensor) Entry { get; private set; } = (name, initial);

    public void Improve(Tensor gradient)
    {
        var next = Ops.Adam(
            Entry.Tensor, gradient, _rate, _moments.Item1, _moments.Item2, _powers.Item1, _powers.Item2);
        Entry = (Entry.Name, next.ParamOut);
        _moments = (next.Moment1Out, next.Moment2Out);
        _powers = (next.Beta1PowOut, next.Beta2PowOut);
    }
}
