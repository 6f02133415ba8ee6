// Usage: SaveGraph MODEL IMAGES.npy FOLDER
// Builds a graph around the digit classifier, and saves it in both of Paddle's formats, with an
// input and its outputs.
using Skiff;

using var scope = new TensorScope();
using var classifier = Model.Load(args[0]);
using var ranker = RankerAround(classifier);
ranker.Save(PathOf("pdmodel", "ranker"), new SaveOptions { Format = ModelFormat.Pdmodel });
ranker.Save(PathOf("pir", "ranker"), new SaveOptions { Format = ModelFormat.Json });

var images = Tensor.Load(args[1]);
images.Save(PathOf("inputs", "images.npy"));
var outputs = ranker.Run(images);
for (int i = 0; i < outputs.Count; i++)
{
    outputs[i].Save(PathOf("outputs", $"{i}.npy"));
}

string PathOf(string folder, string name) =>
    Path.Combine(Directory.CreateDirectory(Path.Combine(args[2], folder)).FullName, name);

// Averages the scores of each image and of a blurred copy, and gives the three best digits.
static Model RankerAround(Model classifier)
{
    using var graph = new GraphBuilder();
    var images = graph.Input("images", DataType.Float32, [-1, 1, 8, 8]);
    var blur = Tensor.Create([0, .1f, 0, .1f, .6f, .1f, 0, .1f, 0], [1, 1, 3, 3]);
    var blurred = Ops.Conv2d(images, blur, paddings: [1, 1]);
    var sum = Ops.Add(classifier.Run(images)[0], classifier.Run(blurred)[0]);
    var best = Ops.Topk(Ops.Scale(sum, 0.5), k: 3);
    return graph.Build(("digits", best.Indices), ("chances", best.Out));
}
