#include <cmath>
#include <tuple>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Lines = std::vector<std::string>;

constexpr int64_t kChannels = 20;
constexpr int64_t kPixelBytes = kChannels * sizeof(float);

// It forms no chain, since everything fits in its cache.
constexpr TilePlanner kBoundless{int64_t{1} << 40, 1};

std::vector<TilePlanner> Planners() {
  std::vector<TilePlanner> planners;
  for (const int64_t kilobytes : {256, 512, 2048}) {
    for (const int threads : {1, 2, 8}) planners.push_back({kilobytes << 10, threads});
  }
  return planners;
}

std::string NameOf(const TilePlanner& planner) {
  return absl::StrCat(planner.cache_bytes >> 10, "KB", planner.threads, "Threads");
}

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

// Runs on the processor that `planner` describes, whatever this machine's is.
std::vector<Tensor> RunWith(const TilePlanner& planner, const Lines& nodes, const Tensor& x,
                            const LoadOptions& options = {}) {
  ThreadPool pool(planner.threads);
  const auto session = ValueOrThrow(Session::Create(ScriptedGraph(nodes, {{"x", x}}, Weights()),
                                                    options, {&pool, planner.cache_bytes}));
  return RunSession(*session, {x}, {});
}

// How many pieces of so many pixels fill all the caches, which makes them large twice over.
int64_t CountToFill(const TilePlanner& planner, int64_t pixels) {
  return DivideRoundingUp(planner.cache_bytes * planner.threads, pixels * kPixelBytes);
}

struct Chain {
  std::string name;
  Lines nodes;
};

std::vector<Chain> Chains() {
  return {{"InvertedResidual",
           {"a = conv2d(x, point)", "b = hardswish(conv2d(a, point))",
            "c = relu(conv2d(b, five, groups = 20, paddings = [2, 2]))",
            "out = add(conv2d(c, point), a)"}},
          {"StridesAndUnevenPadding",
           {"a = conv2d(x, three, groups = 20, paddings = [0, 2, 1, 0], strides = [2, 1])",
            "b = conv2d(a, full, paddings = [2, 2], dilations = [2, 2])",
            "out = conv2d(b, full, strides = [1, 3])"}},
          {"Winograd",
           {"a = relu(conv2d(x, full, paddings = [1, 1]))", "b = conv2d(a, full)",
            "out = conv2d(b, three, groups = 20)"}},
          {"FeaturePyramid",
           {"a = conv2d(x, point)", "b = conv2d(a, full, paddings = [1, 1], strides = [2, 2])",
            "c = nearest_interp(b, scale = [2])", "d = concat([add(a, c), c], axis = 1)",
            "out = sigmoid(conv2d_transpose(conv2d(d, join), up, strides = [2, 2]))"}},
          {"SqueezeAndExcitation",
           {"a = conv2d(x, point)", "s = pool2d(a, kernel_size = [1, 1], global_pooling = true)",
            "out = conv2d(add(a, multiply(a, sigmoid(conv2d(s, point)))), point)"}},
          {"ValuesWantedElsewhere",
           {"out0 = conv2d(x, point)", "b = conv2d(out0, three, groups = 20)",
            "out1 = conv2d(b, point)", "out2 = pool2d(b, kernel_size = [2, 2])",
            "out3 = shape64(tanh(b))"}}};
}

class TiledChains : public ::testing::TestWithParam<std::tuple<Chain, TilePlanner>> {};

// The wide image is cut into strips, and the narrow one only into bands.
TEST_P(TiledChains, GiveTheBitsOfTheOpsRunInTurn) {
  const auto& [chain, planner] = GetParam();
  for (const int64_t width : {38, 2502}) {
    constexpr int64_t kLeastRows = 22;
    const int64_t rows = RoundUp(std::max(CountToFill(planner, width), kLeastRows), 2);
    const Tensor x = Random({1, kChannels, rows, width});
    ASSERT_TRUE(planner.IsLarge(std::ssize(x.bytes())));
    const std::vector<Tensor> got = RunWith(planner, chain.nodes, x);
    const std::vector<Tensor> in_turn = RunWith(kBoundless, chain.nodes, x);
    for (size_t i = 0; i < in_turn.size(); ++i) EXPECT_TRUE(IsSame(got[i], in_turn[i])) << width;
  }
}

TEST(Tiling, AgreesWithTheGraphAsItWasWritten) {
  const Tensor x = Random({1, kChannels, 22, 502});
  for (const auto& [name, nodes] : Chains()) {
    const std::vector<Tensor> got = RunWith({256 << 10, 2}, nodes, x);
    const std::vector<Tensor> plain = RunWith(kBoundless, nodes, x, {.optimize = false});
    for (size_t i = 0; i < plain.size(); ++i) EXPECT_TRUE(IsNear(got[i], plain[i], 2e-5)) << name;
  }
}

// One small image runs op by op, and a batch of them as a chain.
TEST_P(TiledChains, GiveEachImageOfABatchItsOwnBits) {
  const auto& [chain, planner] = GetParam();
  constexpr int64_t kSide = 22;
  const int64_t count = CountToFill(planner, kSide * kSide);
  const Tensor batch = Random({count, kChannels, kSide, kSide});
  const auto last = [&](const Tensor& x) { return ops::Slice(x, {0}, {count - 1}, {count}); };
  EXPECT_TRUE(IsSame(last(RunWith(planner, chain.nodes, batch)[0]),
                     RunWith(planner, chain.nodes, last(batch))[0]));
}

INSTANTIATE_TEST_SUITE_P(Each, TiledChains,
                         ::testing::Combine(::testing::ValuesIn(Chains()),
                                            ::testing::ValuesIn(Planners())),
                         [](const auto& info) {
                           return std::get<Chain>(info.param).name + "With" +
                                  NameOf(std::get<TilePlanner>(info.param));
                         });

// Reads the pixels of its one input that lie under its own.
class Pointwise : public RegionKernel {
 public:
  absl::Status Run(CpuContext& /*context*/, int64_t /*image*/, absl::Span<const Piece> /*inputs*/,
                   const Piece& /*out*/) const override {
    return absl::OkStatus();
  }
};

class TilePlanners : public ::testing::TestWithParam<TilePlanner> {
 protected:
  static TilePlanner::Cuts CutsOf(int64_t height, int64_t width) {
    const Pointwise kernel;
    const TensorView x(DataType::kFloat32, {1, height, width, kChannels}, nullptr);
    return GetParam().Cut({{&kernel, Images::Of(x, DataFormat::kNhwc), {{kAbsent, x}}}});
  }
};

TEST_P(TilePlanners, CutANarrowImageIntoABandForEachThread) {
  const auto [bands, strips] = CutsOf(1000, 50);
  EXPECT_EQ(bands, GetParam().threads);
  EXPECT_EQ(strips, 1);
}

TEST_P(TilePlanners, CutAWideImageIntoStripsThatSuitTheCache) {
  constexpr int64_t kWidth = 100'000;
  const int64_t row_bytes = kWidth / CutsOf(1000, kWidth).strips * kPixelBytes;
  EXPECT_LT(row_bytes, GetParam().cache_bytes);
  EXPECT_GT(row_bytes, GetParam().cache_bytes / 2);
}

TEST_P(TilePlanners, ShareAFlatImageAmongTheThreadsInStrips) {
  const auto [bands, strips] = CutsOf(8, 1000);
  EXPECT_EQ(bands, 1);
  EXPECT_EQ(strips, GetParam().threads);
}

TEST_P(TilePlanners, FormAChainThatHoldsOnlyRowsOfWhatPassesThrough) {
  const Tensor x = Random({1, kChannels, 640, 640});
  const Lines nodes = {"a = relu(conv2d(x, point))", "b = conv2d(a, three, groups = 20)",
                       "out = conv2d(b, point, strides = [4, 4])"};
  // Op by op, an input and an output of about the size of x are held at once.
  const LoadOptions options{.memory_limit = 3 * std::ssize(x.bytes()) / 2};
  EXPECT_NO_THROW(RunWith(GetParam(), nodes, x, options));
  EXPECT_TRUE(
      Fails([&] { RunWith(kBoundless, nodes, x, options); }, ErrorCode::kResourceExhausted, {}));
}

INSTANTIATE_TEST_SUITE_P(Each, TilePlanners, ::testing::ValuesIn(Planners()),
                         [](const auto& info) { return NameOf(info.param); });

}  // namespace
}  // namespace skiff::testing
