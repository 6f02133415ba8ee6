// Products in 16-bit integers: rounded ones under Precision::kFast, and exact ones on levels.
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/backends/cpu/gemm/int16_kernel.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

const LoadOptions kFastOptions = {.precision = Precision::kFast};

double DistanceFrom(const Tensor& wanted, const Tensor& got) {
  const std::vector<double> right = AsDoubles(wanted);
  const std::vector<double> own = AsDoubles(got);
  double errors = 0;
  double squares = 0;
  for (size_t i = 0; i < right.size(); ++i) {
    errors += (own.at(i) - right[i]) * (own[i] - right[i]);
    squares += right[i] * right[i];
  }
  return std::sqrt(errors / squares);
}

Tensor InDoubles(const Tensor& tensor) { return ops::Cast(tensor, DataType::kFloat64); }

Tensor TrueProduct(const Tensor& x, const Tensor& w) {
  return ops::Cast(ops::Matmul(InDoubles(x), InDoubles(w)), DataType::kFloat32);
}

Tensor RunLayer(const std::string& layer, const Tensor& x, const Tensor& w,
                const LoadOptions& options) {
  return ScriptedModel({"out = " + layer}, {{"x", x}}, {{"w", w}}, options).Run({x})[0];
}

// The layer must run on integers wherever those are quicker.
void ExpectFastIsNear(const std::string& layer, const Tensor& x, const Tensor& w,
                      const Tensor& wanted, double bound = 1e-3) {
  ForEachInstructionSet([&] {
    const Tensor fast = RunLayer(layer, x, w, kFastOptions);
    EXPECT_LT(DistanceFrom(wanted, fast), bound) << layer << " with " << w;
    EXPECT_EQ(!IsSame(fast, RunLayer(layer, x, w, {})), HasQuickInt16()) << layer << " with " << w;
  });
}

void ExpectFastProduct(const Tensor& x, const Tensor& w) {
  ExpectFastIsNear("matmul(x, w)", x, w, TrueProduct(x, w));
}

Tensor Filled(const Dims& shape, double value) {
  return ops::Scale(Random(shape), {.scale = 0, .bias = value});
}

TEST(FastPrecision, EveryTileShapeIsWithinAThousandth) {
  for (const int64_t rows : {1, 2, 5, 17}) {
    for (const int64_t columns : {48, 53, 72, 83, 112}) {
      for (const int64_t depth : {64, 67, 73, 90}) {
        ExpectFastProduct(Random({1, rows, depth}), Random({depth, columns}));
      }
    }
  }
  ExpectFastProduct(Random({1, 230, 4099}), Random({4099, 40}));
}

TEST(FastPrecision, TheLargestSumsFit) {
  for (const double sign : {1, -1}) {
    const Tensor x = Filled({1, 3, 4096}, 3);
    const Tensor w = Filled({4096, 48}, sign);
    ForEachInstructionSet([&] {
      EXPECT_TRUE(IsNear(RunLayer("matmul(x, w)", x, w, kFastOptions),
                         Filled({1, 3, 48}, sign * 3 * 4096), 2e-3));
    });
  }
  // One element has all of a row's length, and one all of a column's.
  const Tensor identity = ops::Eye(64);
  ForEachInstructionSet([&] {
    EXPECT_TRUE(IsNear(RunLayer("matmul(x, w)", identity, identity, kFastOptions), identity));
  });
}

TEST(FastPrecision, TheScalesOfChannelsDoNotMatter) {
  const auto spread = [](const Dims& shape) {
    return ops::Exp(ops::Scale(Random(shape), {.scale = 14}));
  };
  const Tensor inputs = spread({96});
  ExpectFastProduct(ops::Multiply(Random({1, 9, 96}), inputs),
                    ops::Divide(Random({96, 64}), ops::Reshape(inputs, {96, 1})));

  const Tensor x = Random({1, 9, 96});
  const Tensor w = Random({96, 64});
  const Tensor outputs = ops::Sqrt(ops::Sqrt(spread({64})));
  ForEachInstructionSet([&] {
    const Tensor got = RunLayer("matmul(x, w)", x, ops::Multiply(w, outputs), kFastOptions);
    EXPECT_LT(DistanceFrom(TrueProduct(x, w), ops::Divide(got, outputs)), 1e-3);
  });
}

TEST(FastPrecision, ARowDependsOnlyOnItself) {
  const std::vector<float> sizes = {1, 1e-12F, 1e25F, 0, kInfinity, kNan, 300};
  const Tensor unit = Random({1, 1, 70});
  const Tensor w = Random({70, 50});
  const Tensor x = ops::Multiply(unit, Tensor::Of(sizes, {1, 7, 1}));
  ForEachInstructionSet([&] {
    const Model model = ScriptedModel({"out = matmul(x, w)"}, {{"x", x}}, {{"w", w}}, kFastOptions);
    const Tensor all = model.Run({x})[0];
    for (int64_t row = 0; row < std::ssize(sizes); ++row) {
      const Tensor own = ops::Slice(x, {1}, {row}, {row + 1});
      const Tensor got = ops::Slice(all, {1}, {row}, {row + 1});
      EXPECT_TRUE(IsSame(got, model.Run({own})[0])) << row;
      if (!std::isfinite(sizes[row])) {
        EXPECT_THAT(AsDoubles(got), ::testing::Each(::testing::ResultOf(
                                        [](double value) { return std::isfinite(value); }, false)));
      } else if (sizes[row] == 0) {
        EXPECT_THAT(AsDoubles(got), ::testing::Each(0));
      } else {
        EXPECT_LT(DistanceFrom(TrueProduct(own, w), got), 1e-3) << row;
      }
    }
  });
}

TEST(FastPrecision, WeightsThatAreNotFiniteStayFloats) {
  const Tensor x = Random({1, 4, 64});
  Tensor w = Random({64, 64});
  w.mutable_values<float>()[70] = kInfinity;
  EXPECT_TRUE(IsNear(RunLayer("matmul(x, w)", x, w, kFastOptions), TrueProduct(x, w)));
}

TEST(FastPrecision, ConvolutionsAreNear) {
  const auto expect = [](const Dims& image, const Dims& filter, int64_t stride, int64_t groups,
                         double bound) {
    const Tensor x = Random(image);
    const Tensor w = Random(filter);
    const ops::Conv2dOptions options{
        .strides = {stride, stride}, .paddings = {1, 1, 1, 1}, .groups = groups};
    ExpectFastIsNear(absl::StrCat("conv2d(x, w, paddings = [1, 1], strides = [", stride, ", ",
                                  stride, "], groups = ", groups, ")"),
                     x, w, ops::Conv2d(InDoubles(x), InDoubles(w), options), bound);
  };
  expect({2, 3, 13, 11}, {64, 3, 7, 7}, 2, 1, 1e-3);
  expect({1, 21, 9, 12}, {50, 21, 3, 3}, 2, 1, 1e-3);
  expect({1, 38, 6, 7}, {96, 19, 2, 3}, 1, 2, 1e-3);
  // Winograd's transforms amplify the rounding.
  expect({2, 67, 9, 10}, {56, 67, 3, 3}, 1, 1, 2e-3);
  expect({1, 272, 5, 6}, {256, 272, 3, 3}, 1, 1, 3e-3);
}

TEST(FastPrecision, ResultsDoNotDependOnThreadsOrBatch) {
  const Tensor x = Random({3, 64, 23, 31});
  const NamedTensors weights = {{"a", Random({96, 64, 1, 1})}, {"b", Random({64, 96, 3, 3})}};
  const std::vector<std::string> nodes = {"y = gelu(conv2d(x, a))",
                                          "out = relu(add(conv2d(y, b, paddings = [1, 1]), x))"};
  const auto run = [&](const Tensor& input, int threads) {
    const LoadOptions options{.threads = threads, .precision = Precision::kFast};
    return ScriptedModel(nodes, {{"x", x}}, weights, options).Run({input})[0];
  };
  const Tensor all = run(x, 1);
  EXPECT_TRUE(IsSame(run(x, 0), all));
  EXPECT_TRUE(IsSame(run(ops::Slice(x, {0}, {1}, {2}), 0), ops::Slice(all, {0}, {1}, {2})));
}

// Sums of these pass 2^24, so only integers get them right.
struct LargeLevels {
  static constexpr int64_t kDepth = 3001;

  static Tensor Near(double level, const Dims& shape) {
    return ops::Round(ops::Scale(Random(shape), {.scale = 3, .bias = level}));
  }

  Tensor x = Near(124, {1, 5, kDepth});
  Tensor w = Near(-124, {kDepth, 50});
};

TEST(QuantisedLayers, MultiplyTheirLevelsExactly) {
  const LargeLevels levels;
  const NamedTensors weights = {{"w", levels.w},
                                {"range", Filled({1}, 127)},
                                {"one", Filled({}, 1)},
                                {"zero", ops::Cast(Filled({}, 3), DataType::kUint8)}};
  const Tensor wanted = TrueProduct(levels.x, levels.w);
  for (const std::string quantise : {
           "q, unused = fake_quantize_dequantize_moving_average_abs_max(x, range)",
           "q = dequantize_linear(quantize_linear(x, range, quant_axis = -1), range,"
           " quant_axis = -1)",
           "q = dequantize_affine(quantize_affine(x, one, zero, dtype = 'uint8'), one, zero)",
           "q = dequantize_affine(quantize_affine(x, one, dtype = 'int8'), one)",
           "q = centre_levels(cast(x, dtype = 'int8'))",
       }) {
    ForEachInstructionSet([&] {
      const Model model =
          ScriptedModel({quantise, "out = matmul(q, w)"}, {{"x", levels.x}}, weights);
      EXPECT_TRUE(IsNear(model.Run({levels.x})[0], wanted, HasQuickInt16() ? 0 : 1e-5)) << quantise;
    });
  }
}

TEST(QuantisedLayers, TakeNothingElseForALevel) {
  Tensor x = ops::Abs(Random({1, 64, 5, 6}));
  x.mutable_values<float>()[7] = kNan;
  const Tensor nearly_whole = ops::Scale(ops::Eye(64), {.bias = 1.5e-4});
  const NamedTensors weights = {{"whole", LargeLevels::Near(0, {192, 64, 1, 1})},
                                {"nearly", ops::Reshape(nearly_whole, {64, 64, 1, 1})},
                                {"step", Filled({}, 0.7)},
                                {"zero", ops::Cast(Filled({}, 9), DataType::kUint8)}};
  const std::vector<std::string> nodes = {
      "q = dequantize_affine(quantize_affine(x, step, zero, dtype = 'uint8'), step, zero)",
      "out0 = pool2d(conv2d(q, whole), kernel_size = [1, 1], adaptive = true, pooling_type = "
      "'avg')",
      "out1 = conv2d(q, nearly)"};
  const Outputs wanted = ScriptedModel(nodes, {{"x", x}}, weights, {.optimize = false}).Run({x});
  const Outputs got = ScriptedModel(nodes, {{"x", x}}, weights).Run({x});
  for (const int output : {0, 1}) EXPECT_TRUE(IsNear(got[output], wanted[output], 2e-5)) << output;
}

TEST(QuantisedLayers, AgreeWithTheirDefinitionWhateverTheWeights) {
  Tensor x = Random({2, 67, 5, 6});
  x.mutable_values<float>()[7] = kNan;
  const Tensor whole = ops::Round(ops::Scale(Random({50, 67, 2, 2}), {.scale = 90}));
  for (const Tensor& w : {ops::Multiply(whole, ops::Scale(Random({50, 1, 1, 1}), {.scale = 0.01})),
                          Random({50, 67, 2, 2})}) {
    const auto run = [&](bool optimize) {
      return ScriptedModel({"q, unused = fake_quantize_dequantize_moving_average_abs_max(x, range)",
                            "out = conv2d(q, w, paddings = [1, 0])"},
                           {{"x", x}}, {{"w", w}, {"range", Filled({1}, 0.8)}},
                           {.optimize = optimize})
          .Run({x})[0];
    };
    ForEachInstructionSet([&] { EXPECT_TRUE(IsNear(run(true), run(false), 2e-5)); });
  }
}

}  // namespace
}  // namespace skiff::testing
