// The tiled product's own code, in an emulated block, against the definition of a product.
#include <cmath>
#include <random>

#include "tests/cuda/emulated_block.h"
// That takes the place of a header which this one includes.
#include "core/backends/cuda/driver/tiled_product.h"

#include "core/backends/cuda/device/kernels.h"
#include "core/base/arithmetic.h"
#include "gtest/gtest.h"
#include "tests/cuda/host_kernels.h"

namespace skiff::cuda {
namespace {

// They are small and whole, so every order of adding, and TF32, gives the same sums.
const float* Numbers(int64_t offset) {
  static const std::vector<float> numbers = [] {
    std::minstd_rand dice;
    std::vector<float> all(1 << 17);
    for (float& number : all) number = static_cast<float>(dice() % 9) - 4;
    return all;
  }();
  return &numbers[offset];
}

void CheckInEveryTile(Product product, int64_t count) {
  if (product.part_depth == 0) product.part_depth = static_cast<int>(product.depth);
  const KernelLaunch launch{Kernels::NumberOf<Product>(), &product, count};
  const auto results_of = [&](const auto& run) {
    std::vector<float> results(1 << 16, -1234);
    product.out = results.data();
    EXPECT_STREQ(testing::RefusalOf(launch), nullptr);
    run();
    return results;
  };
  const std::vector<float> wanted = results_of([&] { testing::RunOnHost(launch); });
  ForEachTile([&]<class Tile>(Tile, double, double) {
    const int64_t blocks = count * DivideRoundingUp(product.rows, Tile::kRows) *
                           DivideRoundingUp(product.columns, Tile::kColumns);
    for (const auto function : {MultiplyTiles<Tile, false>, MultiplyTiles<Tile, true>}) {
      const std::vector<float> got = results_of([&] {
        for (unsigned block = 0; block < blocks; ++block)
          RunBlock(block, Tile::kThreads, Tile::kSharedBytes, [&] { function(product, count); });
      });
      EXPECT_EQ(std::ranges::mismatch(got, wanted).in1 - got.begin(), std::ssize(got))
          << Tile::kRows << " x " << Tile::kColumns
          << (function == MultiplyTiles<Tile, true> ? " in TF32" : "");
    }
  });
}

TEST(HostCheckOfTiles, AlignedOperandsWithAnEnding) {
  const Ending ending{
      Numbers(4), Numbers(400), Numbers(800), {.form = RampForm::kClamped, .low = 0}};
  CheckInEveryTile({.rows = 131,
                    .columns = 132,
                    .depth = 22,
                    .left = {Numbers(0), 24},
                    .right = {Numbers(9000), 28},
                    .out = nullptr,
                    .ending = ending,
                    .left_has_quads = true,
                    .right_has_quads = true,
                    .out_alignment = 4},
                   1);
}

TEST(HostCheckOfTiles, ABatchOfOddAndTransposedOperands) {
  for (const int columns : {21, 22}) {
    CheckInEveryTile({.rows = 19,
                      .columns = columns,
                      .depth = 15,
                      .left = {Numbers(1), 1, 19},
                      .right = {Numbers(2002), 1, 23},
                      .out = nullptr,
                      .out_row_stride = 2 * columns,
                      .batch = {1, {2}, {{301, 0, columns}}},
                      .ending = {Numbers(3), Numbers(401), Numbers(805)},
                      .channel_step = columns,
                      .out_alignment = 2 - columns % 2},
                     2);
  }
}

TEST(HostCheckOfTiles, PatchesInPartsOfManySlices) {
  const Slide rows{.input = 5, .output = 3, .taps = 3, .stride = 2, .padding = 1};
  const Slide columns{.input = 6, .output = 6, .taps = 3, .dilation = 2, .padding = 2};
  for (const int channels : {3, 24}) {
    CheckInEveryTile({.rows = 2 * 3 * 6,
                      .columns = 20,
                      .depth = 9 * channels,
                      .left = {Numbers(1000), channels},
                      .right = {Numbers(5000), 9 * channels},
                      .out = nullptr,
                      .patches = {rows, columns, channels},
                      .parts = 2,
                      .part_depth = 192,
                      .part_stride = 1000,
                      .left_has_quads = channels % 4 == 0,
                      .right_has_quads = channels % 4 == 0,
                      .out_alignment = 4},
                     2);
  }
}

}  // namespace
}  // namespace skiff::cuda
