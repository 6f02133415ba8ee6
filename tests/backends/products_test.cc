#include <random>

#include "absl/strings/str_join.h"
#include "tests/support/reference.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Sums of a few hundred products of numbers below one.
constexpr double kTolerance = 2e-5;

class Dice {
 public:
  int64_t operator()(std::initializer_list<int64_t> faces) {
    return faces.begin()[random_() % faces.size()];
  }
  Dims Several(size_t count, std::initializer_list<int64_t> faces) {
    Dims rolls(count);
    for (int64_t& roll : rolls) roll = (*this)(faces);
    return rolls;
  }

 private:
  std::minstd_rand random_;  // NOLINT(bugprone-random-generator-seed): on purpose.
};

void ExpectConv(const Dims& image, const Dims& filter_shape, const ops::Conv2dOptions& options,
                double tolerance = kTolerance) {
  const Tensor x = Random(image);
  const Tensor filter = Random(filter_shape);
  const Tensor wanted = PlainConv2d(x, filter, options);
  ForEachInstructionSet([&] {
    EXPECT_TRUE(IsNear(ops::Conv2d(x, filter, options), wanted, tolerance))
        << ::testing::PrintToString(std::vector{image, filter_shape, options.strides,
                                                options.paddings, options.dilations});
  });
}

TEST(Matmul, EveryTileShapeMatchesTheDefinition) {
  for (const int64_t rows : {1, 2, 3, 5, 6, 11, 13, 101}) {
    for (const int64_t columns : {1, 4, 7, 8, 12, 16, 17, 24, 33, 40, 56, 64, 83}) {
      const Tensor x = Random({1, rows, 9});
      const Tensor y = Random({1, 9, columns});
      const Tensor wanted = PlainMatmul(x, y, {});
      ForEachInstructionSet([&] { EXPECT_TRUE(IsNear(ops::Matmul(x, y), wanted, kTolerance)); });
    }
  }
}

// Products so deep that a panel of weights is taken in several slices.
TEST(Matmul, DeepProductsMatchTheDefinition) {
  for (const int64_t columns : {7, 70}) {
    const Tensor x = Random({1, 11, 9001});
    const Tensor y = ops::Scale(Random({1, 9001, columns}), {.scale = 0.05});
    const Tensor wanted = PlainMatmul(x, y, {});
    ForEachInstructionSet([&] { EXPECT_TRUE(IsNear(ops::Matmul(x, y), wanted, kTolerance)); });
  }
  ExpectConv({1, 90, 5, 4}, {66, 90, 3, 3}, {.paddings = {1, 1, 1, 1}}, 2 * kTolerance);
}

TEST(Matmul, BatchesBroadcastAndTranspose) {
  Dice roll;
  for (int i = 0; i < 40; ++i) {
    const ops::MatmulOptions options{roll({0, 1}) == 1, roll({0, 1}) == 1};
    const int64_t rows = roll({1, 7, 30});
    const int64_t depth = roll({0, 1, 5, 70});
    const int64_t columns = roll({1, 3, 26});
    const Tensor x = Random(options.transpose_x ? Dims{roll({1, 3}), depth, rows}
                                                : Dims{roll({1, 3}), rows, depth});
    const Tensor y = Random(options.transpose_y ? Dims{roll({1, 3}), columns, depth}
                                                : Dims{roll({1, 3}), depth, columns});
    const Tensor wanted = PlainMatmul(x, y, options);
    ForEachInstructionSet(
        [&] { EXPECT_TRUE(IsNear(ops::Matmul(x, y, options), wanted, kTolerance)); });
  }
}

TEST(Conv2d, MatchesTheDefinition) {
  Dice roll;
  for (int i = 0; i < 80; ++i) {
    const int64_t groups = roll({1, 1, 1, 2, 3});
    const int64_t inputs = roll({1, 3, 5, 17});
    ExpectConv({roll({1, 2}), groups * inputs, roll({9, 12}), roll({9, 23})},
               {groups * roll({2, 8, 19}), inputs, roll({1, 2, 3}), roll({1, 3, 5})},
               {.strides = roll.Several(2, {1, 1, 2, 3}),
                .paddings = roll.Several(4, {0, 0, 1, 6}),
                .dilations = roll.Several(2, {1, 1, 2}),
                .groups = groups});
  }
}

// Only a model's constant filters are transformed.
TEST(Conv2d, WinogradMatchesTheDefinition) {
  Dice roll;
  for (int i = 0; i < 12; ++i) {
    const int64_t inputs = roll({16, 19, 32});
    const Tensor x = Random({roll({1, 2}), inputs, roll({3, 6, 9}), roll({3, 10, 31})});
    const Tensor filter = ops::Scale(Random({roll({16, 21}), inputs, 3, 3}), {.scale = 0.1});
    const Dims paddings = roll.Several(4, {0, 1, 1, 3});
    const Tensor wanted = PlainConv2d(x, filter, {.paddings = paddings});
    const std::string node =
        "out = conv2d(x, w, paddings = [" + absl::StrJoin(paddings, ", ") + "])";
    ForEachInstructionSet([&] {
      const Tensor got = ScriptedModel({node}, {{"x", x}}, {{"w", filter}}).Run({x})[0];
      EXPECT_TRUE(IsNear(got, wanted, kTolerance)) << node;
      EXPECT_FALSE(IsSame(got, ops::Conv2d(x, filter, {.paddings = paddings}))) << "ran directly";
    });
  }
}

// So many filters are transformed in each run, if the image is large enough and finite.
TEST(Conv2d, ManyFiltersMatchTheDirectSumsOnAnyImage) {
  const Tensor filter = ops::Scale(Random({280, 250, 3, 3}), {.scale = 0.02});
  const NamedTensors weights = {{"w", filter}, {"b", Random({280, 1, 1})}};
  const ops::Conv2dOptions padded{.paddings = {1, 1, 1, 1}};
  for (const int64_t width : {3, 23}) {
    Tensor x = Random({2, 250, 6, width});
    x.mutable_values<float>().back() = kInfinity;
    const Tensor wanted = ops::Add(ops::Conv2d(x, filter, padded), weights.at("b"));
    ForEachInstructionSet([&] {
      const Model model =
          ScriptedModel({"out = add(conv2d(x, w, paddings = [1, 1]), b)"}, {{"x", x}}, weights);
      const Tensor got = model.Run({x})[0];
      EXPECT_TRUE(IsNear(got, wanted, kTolerance));
      EXPECT_TRUE(
          IsSame(model.Run({ops::Slice(x, {0}, {0}, {1})})[0], ops::Slice(got, {0}, {0}, {1})));
    });
  }
}

TEST(Conv2d, PointwiseMatchesTheDefinition) {
  for (const int64_t groups : {1, 2}) {
    ExpectConv({2, 24, 13, 17}, {42, 24 / groups, 1, 1},
               {.paddings = {0, 0, 0, 0}, .groups = groups});
  }
}

TEST(Conv2d, DepthwiseMatchesTheDefinition) {
  Dice roll;
  for (int i = 0; i < 80; ++i) {
    const int64_t channels = roll({2, 8, 16, 21});
    ExpectConv({roll({1, 2}), channels, roll({7, 8}), roll({13, 16, 39})},
               {channels, 1, roll({1, 3}), roll({2, 3, 3, 5, 5, 7})},
               {.strides = roll.Several(2, {1, 2}),
                .paddings = roll.Several(4, {0, 1, 2, 4}),
                .dilations = roll.Several(2, {1, 1, 1, 2}),
                .groups = channels});
  }
}

TEST(Conv2dTranspose, MatchesTheDefinition) {
  Dice roll;
  for (int i = 0; i < 60; ++i) {
    const bool tiles = i % 3 == 0;
    const Dims kernel = roll.Several(2, {1, 2, 3, 4});
    const ops::Conv2dTransposeOptions options{
        .strides = tiles ? kernel : roll.Several(2, {1, 2, 3}),
        .paddings = tiles ? Dims(4) : roll.Several(4, {0, 1}),
        .dilations = tiles ? Dims{1, 1} : roll.Several(2, {1, 2}),
        .groups = tiles ? 1 : roll({1, 2})};
    const Tensor x = Random({roll({1, 2}), 4, 3, roll({4, 7})});
    const Tensor filter = Random({4, roll({1, 3, 8}), kernel[0], kernel[1]});
    const Tensor wanted = PlainConv2dTranspose(x, filter, options);
    ForEachInstructionSet(
        [&] { EXPECT_TRUE(IsNear(ops::Conv2dTranspose(x, filter, options), wanted, kTolerance)); });
    const auto doubles = [](const Tensor& tensor) { return ops::Cast(tensor, DataType::kFloat64); };
    EXPECT_TRUE(
        IsNear(ops::Conv2dTranspose(doubles(x), doubles(filter), options), doubles(wanted)));
  }
}

}  // namespace
}  // namespace skiff::testing
