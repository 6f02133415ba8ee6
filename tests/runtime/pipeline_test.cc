#include <cmath>

#include "core/base/os.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Lines = std::vector<std::string>;

constexpr int64_t kChannels = 20;

const NamedTensors& Weights() {
  const auto filter = [](const Dims& shape) {
    return ops::Scale(Random(shape), {.scale = 1.0 / std::sqrt(shape[1] * shape[2] * shape[3])});
  };
  static const NamedTensors weights = {{"point", filter({kChannels, kChannels, 1, 1})},
                                       {"join", filter({kChannels, 2 * kChannels, 1, 1})},
                                       {"full", filter({kChannels, kChannels, 3, 3})},
                                       {"three", filter({kChannels, 1, 3, 3})},
                                       {"five", filter({kChannels, 1, 5, 5})},
                                       {"up", filter({kChannels, kChannels, 2, 2})}};
  return weights;
}

// An image of that width, with enough rows that the caches of two cores cannot hold it.
Tensor LargeImage(int64_t width) {
  const int64_t rows = 3 * os::CoreCacheBytes() / 2 / (width * kChannels * sizeof(float));
  return Random({1, kChannels, rows / 2 * 2 + 2, width});
}

struct Chain {
  std::string name;
  Lines nodes;
};

class Pipelines : public ::testing::TestWithParam<Chain> {
 protected:
  static Outputs Run(const Tensor& x, const LoadOptions& options) {
    return ScriptedModel(GetParam().nodes, {{"x", x}}, Weights(), options).Run({x});
  }
};

// The wide image is cut into strips, and the narrow one only into bands.
TEST_P(Pipelines, AgreeWithTheOpsRunInTurnAndDoNotDependOnThreads) {
  for (const int64_t width : {38, 2502}) {
    const Tensor x = LargeImage(width);
    const Outputs wanted = Run(x, {.optimize = false});
    const Outputs alone = Run(x, {.threads = 1});
    const Outputs together = Run(x, {.threads = 2});
    for (size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_TRUE(IsNear(alone[i], wanted[i], 2e-5)) << width;
      EXPECT_TRUE(IsSame(together[i], alone[i])) << width;
    }
  }
}

// One small image runs op by op, and a batch of them as a pipeline.
TEST_P(Pipelines, GiveEachImageOfABatchItsOwnBits) {
  constexpr int64_t kSide = 22;
  const int64_t count = 2 * os::CoreCacheBytes() / (kSide * kSide * kChannels * sizeof(float));
  const Tensor batch = Random({count, kChannels, kSide, kSide});
  const auto last = [&](const Tensor& x) { return ops::Slice(x, {0}, {count - 1}, {count}); };
  EXPECT_TRUE(IsSame(last(Run(batch, {})[0]), Run(last(batch), {})[0]));
}

INSTANTIATE_TEST_SUITE_P(
    Each, Pipelines,
    ::testing::Values(
        Chain{"InvertedResidual",
              {"a = conv2d(x, point)", "b = hardswish(conv2d(a, point))",
               "c = relu(conv2d(b, five, groups = 20, paddings = [2, 2]))",
               "out = add(conv2d(c, point), a)"}},
        Chain{"StridesAndUnevenPadding",
              {"a = conv2d(x, three, groups = 20, paddings = [0, 2, 1, 0], strides = [2, 1])",
               "b = conv2d(a, full, paddings = [2, 2], dilations = [2, 2])",
               "out = conv2d(b, full, strides = [1, 3])"}},
        Chain{"Winograd",
              {"a = relu(conv2d(x, full, paddings = [1, 1]))", "b = conv2d(a, full)",
               "out = conv2d(b, three, groups = 20)"}},
        Chain{"FeaturePyramid",
              {"a = conv2d(x, point)", "b = conv2d(a, full, paddings = [1, 1], strides = [2, 2])",
               "c = nearest_interp(b, scale = [2])", "d = concat([add(a, c), c], axis = 1)",
               "out = sigmoid(conv2d_transpose(conv2d(d, join), up, strides = [2, 2]))"}},
        Chain{"SqueezeAndExcitation",
              {"a = conv2d(x, point)", "s = pool2d(a, kernel_size = [1, 1], global_pooling = true)",
               "out = conv2d(add(a, multiply(a, sigmoid(conv2d(s, point)))), point)"}},
        Chain{"ValuesWantedElsewhere",
              {"out0 = conv2d(x, point)", "b = conv2d(out0, three, groups = 20)",
               "out1 = conv2d(b, point)", "out2 = pool2d(b, kernel_size = [2, 2])",
               "out3 = shape64(tanh(b))"}}),
    [](const auto& info) { return info.param.name; });

TEST(Pipeline, HoldsOnlyRowsOfWhatPassesThrough) {
  const Tensor x = Random({1, kChannels, 640, 640});
  const Lines nodes = {"a = relu(conv2d(x, point))", "b = conv2d(a, three, groups = 20)",
                       "out = conv2d(b, point, strides = [4, 4])"};
  // Op by op, an input and an output of about the size of x are held at once.
  LoadOptions options{.threads = 1, .memory_limit = 3 * std::ssize(x.bytes()) / 2};
  EXPECT_NO_THROW(ScriptedModel(nodes, {{"x", x}}, Weights(), options).Run({x}));
  options.optimize = false;
  EXPECT_TRUE(Fails([&] { ScriptedModel(nodes, {{"x", x}}, Weights(), options).Run({x}); },
                    ErrorCode::kResourceExhausted, {}));
}

}  // namespace
}  // namespace skiff::testing
