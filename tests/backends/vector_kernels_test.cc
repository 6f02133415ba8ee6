#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/support/reference.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// In float64 these ops run the scalar arithmetic of <cmath>.
TEST(Elementwise, VectorsMatchScalars) {
  std::vector<float> values = {0,     -0.0F,  kInfinity, -kInfinity, std::nanf(""),
                               1e30F, -1e30F, 88,        89,         1e-20F};
  for (int i = -1100; i <= 1100; ++i) values.push_back(static_cast<float>(i * std::abs(i)) / 9973);
  const Tensor all = Tensor::Of(values, {1, std::ssize(values)});
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  const Tensor finite = Tensor::Of(values, {1, std::ssize(values)});
  int tested = 0;
  for (const OpInfo& op : ListOps()) {
    const bool needs_attribute =
        std::ranges::count(op.attributes, "", &ParameterInfo::default_value) > 0;
    if (op.inputs.size() != 1 || needs_attribute ||
        (op.family != "activation" && op.family != "math"))
      continue;
    // As in Paddle, what a softmax makes of NaN depends on the dtype.
    const Tensor& x = op.name.find("softmax") != std::string::npos ? finite : all;
    const auto call = [&](const Tensor& input) {
      // By default logit clamps at 1 - 1e-6, which is a different number in each precision.
      return op.name == "logit" ? ops::Logit(input, {.eps = 0x1p-20})
                                : CallOp(op.name, {{"x", input}})[0];
    };
    const Tensor wanted = ops::Cast(call(ops::Cast(x, DataType::kFloat64)), DataType::kFloat32);
    ForEachInstructionSet([&] { EXPECT_TRUE(IsNear(call(x), wanted, 1e-6)) << op.name; });
    ++tested;
  }
  EXPECT_GE(tested, 50);
}

// The test above would let a small result be far off.
TEST(Elementwise, ExpAndErfAreRightToTheLastDigits) {
  const Tensor x =
      Tabulate({4001}, [](const Dims& at) { return std::pow((at[0] - 2000.5) / 455, 3); });
  const Tensor precise = ops::Cast(x, DataType::kFloat64);
  const Tensor ones = Tabulate({4001}, [](const Dims&) { return 1; });
  for (const char* op : {"exp", "erf"}) {
    const Tensor wanted = ops::Cast(CallOp(op, {{"x", precise}})[0], DataType::kFloat32);
    ForEachInstructionSet([&] {
      EXPECT_TRUE(IsNear(ops::Divide(CallOp(op, {{"x", x}})[0], wanted), ones, 3e-7)) << op;
    });
  }
}

TEST(Elementwise, BroadcastsInEveryPattern) {
  for (const Dims& full : {Dims{2, 3, 5, 7}, Dims{2, 1, 3, 2500}, Dims{1, 2, 900, 3}}) {
    for (int pattern = 0; pattern < 32; ++pattern) {
      Dims a = full;
      Dims b = full;
      for (int axis = 0; axis < 4; ++axis) {
        if ((pattern >> axis & 1) != 0) (pattern < 16 || axis % 2 == 0 ? b : a)[axis] = 1;
      }
      const Tensor x = Random(a);
      const Tensor y = Random(b);
      ASSERT_TRUE(IsSame(ops::Subtract(x, y),
                         Tabulate(full, [&](const Dims& at) { return At(x, at) - At(y, at); })));
    }
  }
}

TEST(Elementwise, IntegersWrapAndNeverTrap) {
  constexpr int32_t kLowest = std::numeric_limits<int32_t>::min();
  const Tensor lowest = Tensor::Of<int32_t>({kLowest}, {1});
  EXPECT_TRUE(IsSame(ops::Divide(lowest, Tensor::Of<int32_t>({-1}, {1})), lowest));
  EXPECT_TRUE(IsSame(ops::Add(lowest, lowest), Tensor::Of<int32_t>({0}, {1})));
  EXPECT_TRUE(Fails([&] { ops::Divide(lowest, Tensor::Of<int32_t>({1, 0}, {2})); },
                    ErrorCode::kInvalidArgument, {"divide", "division by zero"}));
}

TEST(Transpose, EveryOrderMatchesTheDefinition) {
  for (const Dims& shape : {Dims{2, 3, 9, 10}, Dims{1, 70, 2, 67}}) {
    const Tensor x = Random(shape);
    Dims perm = {0, 1, 2, 3};
    do {
      Dims permuted;
      for (const int64_t axis : perm) permuted.push_back(shape[axis]);
      const Tensor wanted = Tabulate(permuted, [&](const Dims& at) {
        Dims source(4);
        for (int i = 0; i < 4; ++i) source[perm[i]] = at[i];
        return At(x, source);
      });
      ForEachInstructionSet([&] { EXPECT_TRUE(IsSame(ops::Transpose(x, perm), wanted)); });
      EXPECT_TRUE(IsSame(ops::Transpose(ops::Cast(x, DataType::kFloat16), perm),
                         ops::Cast(wanted, DataType::kFloat16)));
    } while (std::ranges::next_permutation(perm).found);
  }
}

TEST(Pool2d, MatchesTheDefinition) {
  for (const int64_t channels : {1, 3, 8, 19}) {
    const Tensor x = Random({2, 7, 9, channels});
    // Windows of `size`, two apart, which start one before the image.
    const auto window = [&](const Dims& at, int64_t size) {
      std::vector<double> values;
      for (int64_t row = std::max<int64_t>(2 * at[1] - 1, 0);
           row < std::min<int64_t>(2 * at[1] - 1 + size, 7); ++row) {
        for (int64_t column = std::max<int64_t>(2 * at[2] - 1, 0);
             column < std::min<int64_t>(2 * at[2] - 1 + size, 9); ++column) {
          values.push_back(At(x, {at[0], row, column, at[3]}));
        }
      }
      return values;
    };
    const auto mean = [](const std::vector<double>& v) {
      return std::reduce(v.begin(), v.end()) / static_cast<double>(v.size());
    };
    ForEachInstructionSet([&] {
      ops::Pool2dOptions options{
          .strides = {2, 2}, .paddings = {1, 1}, .data_format = DataFormat::kNhwc};
      EXPECT_TRUE(IsSame(ops::Pool2d(x, {3, 3}, options),
                         Tabulate({2, 4, 5, channels}, [&](const Dims& at) {
                           return std::ranges::max(window(at, 3));
                         })));
      options.pooling_type = PoolingType::kAvg;
      EXPECT_TRUE(IsNear(
          ops::Pool2d(x, {3, 3}, options),
          Tabulate({2, 4, 5, channels}, [&](const Dims& at) { return mean(window(at, 3)); })));
      options.global_pooling = true;
      EXPECT_TRUE(IsNear(
          ops::Pool2d(x, {3, 3}, options),
          Tabulate({2, 1, 1, channels}, [&](const Dims& at) { return mean(window(at, 99)); })));
    });
  }
}

TEST(SoftmaxAndLayerNorm, MatchTheirDefinitions) {
  const Dims shape = {3, 5, 37};
  const Tensor x = ops::Scale(Random(shape), {.scale = 20});
  // The sum of `term` along an axis, through `at`.
  const auto sum = [&](Dims at, int64_t axis, const auto& term) {
    double total = 0;
    for (at[axis] = 0; at[axis] < shape[axis]; ++at[axis]) total += term(At(x, at));
    return total;
  };
  ForEachInstructionSet([&] {
    for (const int64_t axis : {0, 1, 2}) {
      EXPECT_TRUE(IsNear(ops::Softmax(x, {axis}), Tabulate(shape, [&](const Dims& at) {
                           return std::exp(At(x, at)) /
                                  sum(at, axis, [](double v) { return std::exp(v); });
                         })));
    }
    EXPECT_TRUE(
        IsNear(ops::LayerNorm(x, {.begin_norm_axis = 2}), Tabulate(shape, [&](const Dims& at) {
                 const double mean = sum(at, 2, std::identity()) / 37;
                 const double variance =
                     sum(at, 2, [&](double v) { return (v - mean) * (v - mean); }) / 37;
                 return (At(x, at) - mean) / std::sqrt(variance + 1e-5);
               })));
  });
}

TEST(Lstm, MatchesTheDefinition) {
  constexpr int64_t kSteps = 4;
  constexpr int64_t kSize = 19;
  const Tensor x = Random({kSteps, 1, 5});
  const std::vector<Tensor> start = {Random({1, 1, kSize}), Random({1, 1, kSize})};
  const std::vector<Tensor> weights = {Random({4 * kSize, 5}), Random({4 * kSize, kSize}),
                                       Random({4 * kSize}), Random({4 * kSize})};
  Tensor hidden = start[0];
  Tensor memory = start[1];
  for (int64_t step = 0; step < kSteps; ++step) {
    const auto gate = [&](int64_t index, const Dims& at) {
      const int64_t row = index * kSize + at[2];
      double total = At(weights[2], {row}) + At(weights[3], {row});
      for (int64_t k = 0; k < 5; ++k) total += At(weights[0], {row, k}) * At(x, {step, 0, k});
      for (int64_t k = 0; k < kSize; ++k) total += At(weights[1], {row, k}) * At(hidden, {0, 0, k});
      return total;
    };
    memory = Tabulate({1, 1, kSize}, [&](const Dims& at) {
      return Sigmoid(gate(1, at)) * At(memory, at) + Sigmoid(gate(0, at)) * std::tanh(gate(2, at));
    });
    hidden = Tabulate({1, 1, kSize}, [&](const Dims& at) {
      return Sigmoid(gate(3, at)) * std::tanh(At(memory, at));
    });
  }
  ForEachInstructionSet([&] {
    const ops::RnnResult result = ops::Rnn(x, start, weights, kSize);
    EXPECT_TRUE(IsNear(result.state[0], hidden));
    EXPECT_TRUE(IsNear(result.state[1], memory));
  });
}

}  // namespace
}  // namespace skiff::testing
