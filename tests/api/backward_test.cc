#include "tests/support/gradients.h"
#include "tests/support/scripted_model.h"

namespace skiff::testing {
namespace {

Tensor Doubles(const Dims& shape) { return ops::Cast(Random(shape), DataType::kFloat64); }
Model DigitsModel(const LoadOptions& options = {}) {
  return Model::Load(SourcePath("tools/demo/pir"), options);
}
Tensor Images() { return Tensor::Load(SourcePath("tools/demo/images.npy")); }

TEST(Backward, SumsTheGradientsOfAValueThatIsUsedTwice) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  const auto gradients = graph.Backward(ops::Add(ops::Multiply(x, x), x));
  const Tensor values = Random({7});
  EXPECT_TRUE(IsNear(graph.Build({{"g", gradients.at("x")}}).Run({values})[0],
                     ops::Scale(values, {.scale = 2, .bias = 1})));
}

TEST(Backward, LeavesOutWhatItIsToldToAndWhatIsNoFloat) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {});
  const Tensor frozen = graph.Input("frozen", DataType::kFloat32, {});
  graph.Input("unused", DataType::kFloat32, {-1});
  graph.Input("count", DataType::kInt64, {});
  const Tensor stopped = ops::Cumprod(ops::Reshape(x, {1}));
  const auto gradients =
      graph.Backward(ops::Multiply(ops::Multiply(x, frozen), stopped), {frozen, stopped});
  const Outputs outputs = graph.Build({gradients.begin(), gradients.end()})
                              .Run({ops::Full({}, 2), ops::Full({}, 5), Random({2}),
                                    ops::Full({}, 1, {.dtype = DataType::kInt64})});
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_THAT(AsDoubles(outputs["x"]), ElementsAre(10));
  EXPECT_THAT(AsDoubles(outputs["unused"]), ElementsAre(0, 0));
}

TEST(Backward, NamesEveryOpOnThePathThatHasNoGradient) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {2, 2});
  const Tensor scaled = CallOp("scale", {{"x", x}, {"scale", ops::Sum(x)}})[0];
  const Tensor loss = ops::Inverse(ops::Relu(ops::Trace(ops::Cumprod(scaled))));
  EXPECT_TRUE(Fails([&] { graph.Backward(loss); }, ErrorCode::kUnimplemented,
                    {"4 ops", "cumprod", "inverse", "diagonal, in trace", "scale, by 'scale'"}));
  EXPECT_TRUE(
      Fails([&] { graph.Backward(ops::Argmax(x)); }, ErrorCode::kInvalidArgument, {"int64"}));
  EXPECT_TRUE(
      Fails([&] { graph.Backward(Random({})); }, ErrorCode::kInvalidArgument, {"symbolic"}));
  EXPECT_TRUE(Fails([&] { GraphBuilder().Backward(x); }, ErrorCode::kInvalidArgument,
                    {"different graphs"}));
  EXPECT_EQ(graph.Backward(ops::Relu(x)).size(), 1);
}

TEST(Backward, NamesALoop) {
  const Model loop =
      PirLoop(R"({"#": "2.yield", "A": [], "I": [{"%": 1}, {"%": -1}], "O": []})", {});
  GraphBuilder graph;
  const Tensor go = graph.Input("go", DataType::kBool, loop.inputs()[0].shape);
  const Tensor loss = loop.Run({go, graph.Input("x", DataType::kFloat32, {-1})})[0];
  EXPECT_TRUE(Fails([&] { graph.Backward(loss); }, ErrorCode::kUnimplemented, {"while"}));
}

TEST(Backward, NeedsNoRanks) {
  const auto function = [](const Tensors& x) {
    const Tensor rows = CallOp("reshape", {{"x", x[0]}, {"shape", x[2]}})[0];
    return Tensors{ops::LayerNorm(ops::Softmax(ops::Matmul(rows, x[1])), {.begin_norm_axis = -1})};
  };
  for (const Dims& shape : {Dims{3}, Dims{1, 1, 3}}) {
    EXPECT_TRUE(AgreesWithDifferences(
        function, {Doubles({3}), Doubles({3, 4}), Tensor::Of(shape, {std::ssize(shape)})}));
  }
}

TEST(Backward, OfAGradientIsTheSecondDerivative) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  const Tensor second = graph.Backward(graph.Backward(ops::Sin(x)).at("x")).at("x");
  const Tensor values = Random({5});
  EXPECT_TRUE(IsNear(graph.Build({{"g", second}}).Run({values})[0],
                     ops::Scale(ops::Sin(values), {.scale = -1})));
}

TEST(Backward, PassesThroughACalledModel) {
  GraphBuilder inner;
  const Tensor x = inner.Input("x", DataType::kFloat64, {-1, 3});
  const Model model = inner.Build({{"y", ops::Tanh(ops::Matmul(x, Doubles({3, 2})))}, {"x", x}});
  const auto twice = [&](const Tensors& inputs) {
    return Tensors{model.Run({inputs[0]})[0], model.Run({model.Run({ops::Exp(inputs[0])})[1]})[0]};
  };
  EXPECT_TRUE(AgreesWithDifferences(twice, {Doubles({2, 3})}));

  GraphBuilder graph;
  const Tensor scores = DigitsModel({.keep_source = false})
                            .Run({graph.Input("x", DataType::kFloat32, {-1, 1, 8, 8})})[0];
  EXPECT_TRUE(Fails([&] { graph.Backward(scores); }, ErrorCode::kInvalidArgument, {"keep_source"}));
}

TEST(Backward, ReachesTheWeightsOfALoadedModel) {
  const Model model = DigitsModel();
  const auto scores = [&](const Tensors& x) {
    return Tensors{
        model.WithParameters({{"linear_0.b_0", x[0]}}).Run({ops::Flip(Images(), {-1})})[0]};
  };
  EXPECT_TRUE(AgreesWithDifferences(scores, {model.Parameter("linear_0.b_0")}));
}

TEST(WithParameters, GivesAnotherModelThatCanBeSaved) {
  const Model model = DigitsModel({.threads = 1});
  std::vector<float> favour_three(10);
  favour_three[3] = 1000;
  const Model biased =
      model.WithParameters({{"linear_0.b_0", Tensor::Wrap(std::span(favour_three), {10})}});
  favour_three[3] = 0;
  const TempDir folder;
  biased.Save(folder.path() / "same/digits");
  biased.Save(folder.path() / "other/digits", {.format = ModelFormat::kPdmodel});
  for (const Model& changed :
       {biased, Model::Load(folder.path() / "same"), Model::Load(folder.path() / "other"),
        biased.WithParameters({{"linear_0.w_0", model.Parameter("linear_0.w_0")}})}) {
    EXPECT_THAT(AsDoubles(ops::Argmax(changed.Run({Images()})[0])), ::testing::Each(3));
    EXPECT_EQ(AsDoubles(changed.Parameter("linear_0.b_0"))[3], 1000);
  }
  EXPECT_TRUE(
      IsNear(model.Run({Images()})[0], Tensor::Load(SourcePath("tools/demo/probabilities.npy"))));
}

TEST(WithParameters, RefusesWhatDoesNotFit) {
  using enum ErrorCode;
  const auto replace = [](const Tensor& bias) {
    return DigitsModel().WithParameters({{"linear_0.b_0", bias}});
  };
  EXPECT_TRUE(
      Fails([] { DigitsModel().WithParameters({{"bias", Random({10})}}); }, kNotFound, {"'bias'"}));
  EXPECT_TRUE(
      Fails([&] { replace(Random({9})); }, kInvalidArgument, {"is float32[10], not float32[9]"}));
  EXPECT_TRUE(Fails([&] { replace(Doubles({10})); }, kInvalidArgument, {"not float64[10]"}));
  EXPECT_TRUE(Fails(
      [] { DigitsModel({.keep_source = false}).WithParameters({{"linear_0.b_0", Random({10})}}); },
      kInvalidArgument, {"keep_source"}));
  const Model symbolic = replace(GraphBuilder().Input("b", DataType::kFloat32, {1, 10}));
  EXPECT_TRUE(
      Fails([&] { symbolic.Run({Images()}); }, kInvalidArgument, {"'linear_0.b_0'", "rank"}));
  EXPECT_TRUE(
      Fails([&] { symbolic.Save(TempDir().path() / "m"); }, kInvalidArgument, {"symbolic"}));
}

}  // namespace
}  // namespace skiff::testing
