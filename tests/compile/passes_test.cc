#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Lines = std::vector<std::string>;

// Checks that optimising changes no result, and returns the ops that then run.
Lines Optimized(const Lines& nodes, const NamedTensors& inputs = {{"x", Random({2, 20, 9, 11})}}) {
  const NamedTensors weights = {{"w", Random({20, 20, 1, 1})},
                                {"wide", Random({50, 20, 1, 1})},
                                {"depthwise", Random({20, 1, 3, 3})},
                                {"up", Random({20, 20, 2, 2})},
                                {"matrix", Random({11, 20})},
                                {"vector", Random({20})},
                                {"positive", ops::Exp(Random({20}))},
                                {"channels", Random({20, 1, 1})},
                                {"columns", Random({11})},
                                {"one", Random({1})}};
  const Outputs wanted =
      ScriptedModel(nodes, inputs, weights, {.optimize = false}).Run(InputsOf(inputs));
  ForEachInstructionSet([&] {
    const Outputs got = ScriptedModel(nodes, inputs, weights).Run(InputsOf(inputs));
    for (size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(IsNear(got[i], wanted[i], 5e-5)) << nodes.back();
  });
  return OpsRun(ScriptedModel(nodes, inputs, weights), inputs);
}

// The first and the last op that run are the transposes to and from channels-last.
Lines Between(Lines labels) { return {labels.begin() + 1, labels.end() - 1}; }

TEST(Passes, FoldConstantsAndDropDeadCode) {
  EXPECT_THAT(Optimized({"unused = exp(x)", "out = add(x, sqrt(exp(columns)))"}),
              ElementsAre("add"));
}

TEST(Passes, DropIdentities) {
  EXPECT_THAT(Optimized({"out = exp(dropout(scale(assign(x))))"}), ElementsAre("exp"));
  EXPECT_THAT(Optimized({"out = dropout(x, mode = 'downscale_in_infer')"}), ElementsAre("dropout"));
}

TEST(Passes, FoldBatchNormBiasResidualAndActivation) {
  for (const std::string head :
       {"conv2d(x, w)", "conv2d(x, depthwise, groups = 20, paddings = [1, 1])"}) {
    EXPECT_THAT(Between(Optimized({"y = batch_norm(add(" + head +
                                       ", channels), vector, positive, vector, vector)",
                                   "out = relu(add(x, y))"})),
                ElementsAre("conv2d+add+batch_norm+add+relu"));
  }
}

TEST(Passes, FoldEveryKindOfActivation) {
  for (const std::string head :
       {"conv2d(x, w)", "conv2d(x, depthwise, groups = 20)", "conv2d_transpose(x, up)",
        "conv2d_transpose(x, up, strides = [2, 2])"}) {
    for (const char* activation :
         {"relu6(y)", "hardsigmoid(y)", "hardswish(y)", "clip(y, min = -1, max = 0.5)",
          "gelu(y, approximate = true)", "leaky_relu(y)", "tanh(relu(y))",
          "add(multiply(one, hardswish(multiply(y, one))), one)",
          "scale(relu6(y), scale = -2, bias = 1)"}) {
      EXPECT_EQ(Between(Optimized({"y = " + head, std::string("out = ") + activation})).size(), 1)
          << activation;
    }
  }
}

TEST(Passes, FoldIntoMatmul) {
  EXPECT_THAT(Optimized({"out = swish(add(matmul(x, matrix), vector))"}),
              ElementsAre("matmul+add+swish"));
}

TEST(Passes, LeaveAloneWhatOthersRead) {
  EXPECT_THAT(Optimized({"out0 = conv2d(x, w)", "out1 = relu(out0)"}), ::testing::Contains("relu"));
  EXPECT_THAT(Between(Optimized({"y = conv2d(x, w)", "out = multiply(y, y)"})),
              ElementsAre("conv2d", "multiply"));
  EXPECT_THAT(Between(Optimized({"out = multiply(conv2d(x, w), columns)"})),
              ElementsAre("conv2d", "multiply"));
}

TEST(Passes, ResidualsMayBroadcastEitherWay) {
  const std::string pooled = "small = pool2d(x, kernel_size = [1, 1], global_pooling = true)";
  EXPECT_THAT(Optimized({pooled, "out = relu(add(conv2d(x, w), small))"}),
              ::testing::Contains("conv2d+add+relu"));
  EXPECT_THAT(Optimized({pooled, "out = relu(add(conv2d(small, w), x))"}),
              ::testing::Contains("conv2d+add+relu"));
}

TEST(Passes, StayInChannelsLast) {
  EXPECT_THAT(
      Between(Optimized({"a, b = split_with_num(conv2d(x, w), num = 2, axis = 1)",
                         "y = concat([b, multiply(a, b)], axis = -3)",
                         "y = nearest_interp(pool2d(y, kernel_size = [2, 2]), scale = [2])",
                         "out = conv2d(slice(y, axes = [2], starts = [1], ends = [5]), w)"})),
      ElementsAre("conv2d", "split_with_num", "multiply", "concat", "pool2d", "nearest_interp",
                  "slice", "conv2d"));
}

TEST(Passes, AverageBeforeAWideningLayerOnlyIfItIsAffine) {
  const std::string pool = "pool2d(y, kernel_size = [1, 1], adaptive = true, pooling_type = 'avg')";
  EXPECT_THAT(Between(Optimized({"y = conv2d(x, wide)", "out = " + pool})),
              ElementsAre("pool2d", HasSubstr("conv2d")));
  EXPECT_THAT(Between(Optimized({"y = relu(conv2d(x, wide))", "out = " + pool})),
              ElementsAre("conv2d+relu", "pool2d"));
}

TEST(Passes, AShapeIsReadInTheModelsOwnLayout) {
  const NamedTensors inputs = {{"x", Random({2, 3, 4, 5})}};
  const Model model =
      ScriptedModel({"out = shape64(conv2d(x, w))"}, inputs, {{"w", Random({7, 3, 1, 1})}});
  EXPECT_THAT(model.Run(InputsOf(inputs))[0].ToVector<int64_t>(), ElementsAre(2, 7, 4, 5));
}

TEST(MemoryPlan, InPlaceOpsSpareWhatAViewStillHolds) {
  const Tensor x = Random({4, 6});
  const Outputs got =
      ScriptedModel({"y = exp(x)", "view = reshape(y, shape = [-1])",
                     "z = relu(scale(y, scale = -1))", "out0 = tanh(z)", "out1 = tanh(view)"},
                    {{"x", x}}, {})
          .Run({x});
  EXPECT_TRUE(IsSame(got[1], ops::Tanh(ops::Reshape(ops::Exp(x), {-1}))));
}

TEST(MemoryPlan, ResultsShareMemoryWithNothing) {
  const Tensor x = Random({3});
  const Tensor w = Random({3});
  const Model model = ScriptedModel({"out0 = x", "out1 = w", "out2 = exp(x)", "out3 = out2",
                                     "out4 = unsqueeze(out2, axis = [0])"},
                                    {{"x", x}}, {{"w", w}});
  const Outputs got = model.Run({x});
  std::set<const std::byte*> addresses = {x.bytes().data(), w.bytes().data()};
  for (const Tensor& output : got) EXPECT_TRUE(addresses.insert(output.bytes().data()).second);
  EXPECT_TRUE(IsSame(got[3], ops::Exp(x)));
}

}  // namespace
}  // namespace skiff::testing
