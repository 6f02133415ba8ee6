// NaN and the infinities. The wanted values are Paddle's.
#include <cmath>
#include <limits>

#include "tests/support/reference.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

constexpr float kLowest = std::numeric_limits<float>::lowest();

// `x` with these elements replaced, by their positions in row-major order.
Tensor With(Tensor x, const std::map<int64_t, float>& elements) {
  for (const auto& [position, value] : elements) x.mutable_values<float>()[position] = value;
  return x;
}

int64_t CountNans(const Tensor& x) {
  return std::ranges::count_if(x.values<float>(), [](float value) { return std::isnan(value); });
}

TEST(NonFinite, AFusedActivationGivesWhatItDoesAlone) {
  struct Activation {
    std::string formula;
    // Of NaN, infinity and minus infinity.
    std::vector<float> results;
  };
  const std::vector<Activation> activations = {
      {"relu(y)", {0, kInfinity, 0}},
      {"relu6(y)", {kNan, 6, 0}},
      {"hardsigmoid(y)", {kNan, 1, 0}},
      {"hardswish(y)", {kNan, kInfinity, kNan}},
      {"leaky_relu(y)", {kNan, kInfinity, -kInfinity}},
      {"sigmoid(y)", {kNan, 1, 0}},
      {"sigmoid(relu(y))", {0.5, 1, 0.5}},
      {"hardswish(relu(y))", {0, kInfinity, 0}},
      {"relu6(relu(y))", {0, 6, 0}},
      {"relu(hardsigmoid(y))", {0, 1, 0}},
      {"relu(clip(y, min = 2, max = 3))", {0, 3, 2}},
      {"scale(relu(y), scale = 2, bias = 1)", {1, kInfinity, 1}},
      {"scale(relu(y), scale = -2, bias = 1)", {1, -kInfinity, 1}},
      {"relu(scale(relu6(y), scale = -1, bias = 4))", {0, 0, 4}}};
  // With weights of one, each channel of the first three pixels has one of the three values.
  constexpr int64_t kChannels = 19;
  const Tensor x = Tabulate({1, kChannels, 1, 3}, [](const Dims& at) {
    return std::array{kNan, kInfinity, -kInfinity}[at[3]];
  });
  const NamedTensors weights = {{"point", ops::Full({kChannels, kChannels, 1, 1}, 1)},
                                {"single", ops::Full({kChannels, 1, 1, 1}, 1)}};
  ForEachInstructionSet([&] {
    for (const char* head : {"y = conv2d(x, point)", "y = conv2d(x, single, groups = 19)",
                             "y = conv2d_transpose(x, point)"}) {
      for (const Activation& activation : activations) {
        const Tensor wanted =
            Tabulate(ShapeOf(x), [&](const Dims& at) { return activation.results[at[3]]; });
        for (const bool optimize : {true, false}) {
          const Model model = ScriptedModel({head, "out = " + activation.formula}, {{"x", x}},
                                            weights, {.optimize = optimize});
          EXPECT_TRUE(IsNear(model.Run({x})[0], wanted)) << head << "; " << activation.formula;
        }
      }
    }
  });
}

// Winograd's method applies to these filters, and to the optimised model only.
class NonFiniteInWinograd : public ::testing::Test {
 protected:
  static Tensor Run(const std::string& formula, const Tensor& x, const NamedTensors& weights) {
    const auto run = [&](bool optimize) {
      return ScriptedModel({"y = conv2d(x, w, paddings = [1, 1])", "out = " + formula}, {{"x", x}},
                           weights, {.optimize = optimize})
          .Run({x})[0];
    };
    const Tensor optimised = run(true);
    EXPECT_TRUE(IsNear(optimised, run(false), 1e-4)) << formula;
    return optimised;
  }
};

TEST_F(NonFiniteInWinograd, ANanReachesOnlyTheWindowsThatHoldIt) {
  ForEachInstructionSet([&] {
    const NamedTensors weights = {{"w", Random({64, 17, 3, 3})}};
    // It takes each place in the middle tile's span, in the last channel.
    for (int64_t row = 3; row < 9; ++row) {
      for (int64_t column = 3; column < 9; ++column) {
        const Tensor x = With(Random({1, 17, 11, 11}), {{(16 * 11 + row) * 11 + column, kNan}});
        EXPECT_EQ(CountNans(Run("y", x, weights)), 9 * 64);
      }
    }
  });
}

TEST_F(NonFiniteInWinograd, InfinitiesKeepTheirSigns) {
  ForEachInstructionSet([&] {
    for (const int64_t outputs : {21, 300}) {
      // A third of the weights are zero, whose product with an infinity is NaN.
      const Tensor filter = ops::Round(ops::Scale(Random({outputs, 16, 3, 3}), {.scale = 1.5}));
      const NamedTensors weights = {
          {"w", filter}, {"gain", Random({outputs, 1, 1})}, {"other", Random({2, outputs, 9, 10})}};
      const Tensor x =
          With(Random({2, 16, 9, 10}),
               {{0, kInfinity}, {134, -kInfinity}, {225, kInfinity}, {2879, kInfinity}});
      EXPECT_TRUE(
          IsNear(Run("y", x, weights), PlainConv2d(x, filter, {.paddings = {1, 1, 1, 1}}), 1e-4));
      Run("relu(add(multiply(y, gain), other))", x, weights);
      Run("tanh(y)", x, weights);
    }
  });
}

TEST_F(NonFiniteInWinograd, AnInfiniteWeightGivesInfinities) {
  const Tensor filter = With(Random({16, 16, 3, 3}), {{4, kInfinity}});
  const Tensor y = Run("y", ops::Full({1, 16, 5, 5}, 1), {{"w", filter}});
  EXPECT_EQ(std::ranges::count(y.values<float>(), kInfinity), 5 * 5);
  EXPECT_EQ(CountNans(y), 0);
}

TEST(NonFinite, MaxPoolingStartsAgainAfterANan) {
  struct Window {
    std::array<float, 4> values;
    float result;
  };
  const std::vector<Window> windows = {{{kNan, 1, 3, 2}, 3},
                                       {{4, kNan, 3, 2}, 3},
                                       {{4, 3, kNan, 2}, 2},
                                       {{4, 3, 2, kNan}, kNan},
                                       {{1, kNan, -kInfinity, -kInfinity}, -kInfinity},
                                       {{-kInfinity, -kInfinity, -kInfinity, -kInfinity}, kLowest}};
  ForEachInstructionSet([&] {
    for (const DataType dtype : {DataType::kFloat32, DataType::kFloat64}) {
      for (const int64_t channels : {6, 19}) {
        const auto table = [&](int64_t count, const auto& value) {
          return ops::Cast(
              Tabulate({channels, count},
                       [&](const Dims& at) { return value(windows[at[0] % 6], at[1]); }),
              dtype);
        };
        const Tensor x = table(4, [](const Window& window, int64_t i) { return window.values[i]; });
        const Tensor wanted = table(1, [](const Window& window, int64_t) { return window.result; });
        const Tensor images = ops::Reshape(x, {1, channels, 2, 2});
        for (const Tensor& got :
             {ops::Pool2d(images, {2, 2}), ops::Pool2d(images, {1, 1}, {.global_pooling = true}),
              ops::Pool3d(ops::Reshape(x, {1, channels, 2, 1, 2}), {2, 1, 2})}) {
          EXPECT_TRUE(IsSame(ops::Reshape(got, {channels, 1}), wanted));
        }
      }
    }
  });
}

TEST(NonFinite, SoftmaxDropsANanOnlyInAWholeGroupOfEightConsecutiveFloats) {
  ForEachInstructionSet([&] {
    const auto softmax = [](int64_t classes, const std::map<int64_t, float>& scores) {
      return ops::Softmax(With(ops::Full({classes}, 0), scores));
    };
    EXPECT_TRUE(IsNear(softmax(9, {{3, kNan}}), With(ops::Full({9}, 1.0 / 8), {{3, 0}})));
    EXPECT_TRUE(IsNear(softmax(25, {{23, kNan}}), With(ops::Full({25}, 1.0 / 24), {{23, 0}})));
    EXPECT_TRUE(IsNear(softmax(9, {{3, kInfinity}}), ops::Full({9}, 1.0 / 9)));
    EXPECT_TRUE(IsNear(softmax(8, {{0, kNan}, {1, 5}}), ops::Full({8}, 1.0 / 8)));
    EXPECT_TRUE(IsNear(ops::Softmax(ops::Full({16}, -kInfinity)), ops::Full({16}, 1.0 / 16)));

    EXPECT_EQ(CountNans(softmax(9, {{0, kNan}})), 9);
    EXPECT_EQ(CountNans(softmax(9, {{8, kNan}})), 9);
    EXPECT_EQ(CountNans(softmax(7, {{3, kInfinity}})), 7);
    const Tensor scores = With(Random({8, 8}), {{27, kNan}});
    EXPECT_EQ(CountNans(ops::Softmax(scores, {.axis = 0})), 8);
    EXPECT_EQ(CountNans(ops::Cast(ops::Softmax(ops::Cast(scores, DataType::kFloat64)),
                                  DataType::kFloat32)),
              8);
  });
}

TEST(NonFinite, SoftmaxGivesNoProbabilityOfZero) {
  const Tensor scores = Tensor::Of<float>({0, -kInfinity, -100, 0}, {2, 2});
  const Tensor logarithms = Tensor::Of<float>({0, -64, -64, 0}, {2, 2});
  ForEachInstructionSet([&] {
    for (const int64_t axis : {0, 1}) {
      EXPECT_TRUE(IsNear(ops::Log(ops::Softmax(scores, {.axis = axis})), logarithms));
      EXPECT_TRUE(IsNear(ops::LogSoftmax(scores, {.axis = axis}), logarithms));
    }
  });
}

}  // namespace
}  // namespace skiff::testing
