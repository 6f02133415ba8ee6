#include <thread>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

TEST(GraphBuilder, RecordsWhatTheSameFunctionsWouldRun) {
  const Tensor filter = Random({6, 3, 3, 3});
  const auto network = [&](const Tensor& x) {
    const std::vector<Tensor> halves =
        ops::SplitWithNum(ops::Relu(ops::Conv2d(x, filter, {.strides = {2, 2}})), 2, {1});
    return ops::Subtract(halves[0], halves[1]);
  };
  GraphBuilder graph;
  const Tensor result = network(graph.Input("x", DataType::kFloat32, {-1, 3, -1, -1}));
  EXPECT_EQ(result.ToString(), "symbolic float32");
  const Model model = graph.Build({{"y", result}});
  EXPECT_THAT(model.outputs()[0].shape, ElementsAre(-1, -1, -1, -1));
  for (const Tensor& x : {Random({1, 3, 5, 9}), Random({2, 3, 16, 7})}) {
    EXPECT_TRUE(IsNear(model.Run({{"x", x}})["y"], network(x)));
  }
}

TEST(GraphBuilder, WrapsALoadedModel) {
  const Tensor pixels = Tensor::Load(SourcePath("tools/demo/images.npy"));
  GraphBuilder graph;
  const Tensor counts = graph.Input("counts", DataType::kUint8, {-1, 1, 8, 8});
  const Tensor image = ops::Scale(ops::Cast(counts, DataType::kFloat32), {.scale = 1 / 16.0});
  // The inner model is gone before the outer one runs.
  const Tensor scores = Model::Load(SourcePath("tools/demo/pir")).Run({{"image", image}})[0];
  const Model model =
      graph.Build({{"scores", scores}, {"digit", ops::Argmax(scores, {.axis = 1})}});

  std::vector<OpTime> profile;
  const Outputs outputs = model.Run(
      {ops::Cast(ops::Scale(pixels, {.scale = 16}), DataType::kUint8)}, {.profile = &profile});
  EXPECT_TRUE(IsNear(outputs["scores"], Tensor::Load(SourcePath("tools/demo/probabilities.npy"))));
  EXPECT_TRUE(IsSame(outputs["digit"], Tensor::Load(SourcePath("tools/demo/labels.npy"))));
  EXPECT_THAT(profile, ::testing::Contains(::testing::Field(&OpTime::op, "softmax")));
  EXPECT_TRUE(Fails([&] { model.Run({Tensor::Allocate(DataType::kUint8, {1, 2, 8, 8})}); },
                    ErrorCode::kInvalidArgument, {"model (op 2)", "conv2d", "2 channels"}));
}

TEST(GraphBuilder, CopiesConstantsWhenTheyAreUsed) {
  Tensor addend = Tensor::Of<float>({1}, {1});
  GraphBuilder graph;
  const Tensor sum = ops::Add(graph.Input("x", DataType::kFloat32, {1}), addend);
  addend.mutable_values<float>()[0] = 10;
  EXPECT_THAT(graph.Build({{"sum", sum}}).Run({addend})[0].ToVector<float>(), ElementsAre(11));
}

TEST(GraphBuilder, SaysWhatIsWrongAndStaysUsable) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {2});
  const Tensor foreign = GraphBuilder().Input("x", DataType::kFloat32, {2});
  EXPECT_TRUE(Fails([&] { graph.Input("x", DataType::kInt8, {}); }, ErrorCode::kInvalidArgument,
                    {"already has an input 'x'"}));
  EXPECT_TRUE(Fails([&] { graph.Input("y", DataType::kInt8, {-2}); }, ErrorCode::kInvalidArgument,
                    {"negative"}));
  EXPECT_TRUE(Fails([&] { x.values<float>(); }, ErrorCode::kInvalidArgument, {"symbolic"}));
  EXPECT_TRUE(
      Fails([&] { ops::Add(x, foreign); }, ErrorCode::kInvalidArgument, {"different graphs"}));
  EXPECT_TRUE(Fails([&] { ops::Conv2d(x, Random({1, 1, 1, 1})); }, ErrorCode::kInvalidArgument,
                    {"conv2d", "rank 1, not 4"}));
  EXPECT_TRUE(Fails([&] { Model::Load(SourcePath("tools/demo/pir")).Run({x}); },
                    ErrorCode::kInvalidArgument, {"'image' has rank 1"}));
  EXPECT_TRUE(Fails([&] { graph.Build({}); }, ErrorCode::kInvalidArgument, {"needs an output"}));
  EXPECT_TRUE(Fails([&] { graph.Build({{"y", x}, {"y", x}}); }, ErrorCode::kInvalidArgument,
                    {"already has an output 'y'"}));
  EXPECT_EQ(graph.Build({{"y", ops::Relu(x)}}).Run({Random({5})})[0].size(), 5);
}

TEST(GraphBuilderConcurrency, ThreadsMayShareOne) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kInt32, {});
  std::vector<std::jthread> threads(4);
  for (int32_t factor = 0; std::jthread& thread : threads) {
    thread = std::jthread([&, factor = factor++] {
      const Model model = graph.Build({{"y", ops::Scale(x, {.scale = factor})}});
      EXPECT_THAT(model.Run({Tensor::Of<int32_t>({7}, {})})[0].ToVector<int32_t>(),
                  ElementsAre(7 * factor));
    });
  }
}

}  // namespace
}  // namespace skiff::testing
