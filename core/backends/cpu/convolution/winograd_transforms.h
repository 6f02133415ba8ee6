// The transforms of Winograd's F(4 x 4, 3 x 3), which gives a tile of 4 x 4 results from 6 x 6
// inputs with 36 multiplications instead of 144. See Lavin and Gray, "Fast Algorithms for
// Convolutional Neural Networks", 2016.
#ifndef SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_TRANSFORMS_H_
#define SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_TRANSFORMS_H_

#include <array>
#include <cstdint>

#include "core/backends/cpu/gemm/epilogue.h"

namespace skiff::winograd {

inline constexpr int kTaps = 9;
inline constexpr int kTile = 4;
inline constexpr int kSpan = 6;
inline constexpr int kPoints = kSpan * kSpan;

// One value of each channel at each point; the points are `stride` apart. Whole vectors of channels
// are read and written, so there must be room for those.
struct Spectrum {
  float* data;
  int64_t stride;
};

// Gives one row of points for `count` 3 x 3 filters, whose taps are each `count` consecutive
// floats. That is a whole number of vectors.
void TransformFilters(const float* taps, int64_t count, int row, Spectrum out);

// `pixels` is row-major, and has a pixel of zeros for any in the padding. A value that is NaN or
// infinite counts as zero. Returns whether all were finite.
bool TransformInput(const std::array<const float*, kPoints>& pixels, int64_t channels,
                    Spectrum out);

// The part of a tile that lies within the image.
struct OutputTile {
  FusedOutput out;
  int64_t rows;
  int64_t columns;
  int64_t channels;
  int64_t row_stride;
};

// Applies all of the epilogue.
void TransformOutput(Spectrum products, const OutputTile& tile);

// What is added at this point is added to each result of the tile.
inline constexpr int kPointOfOnes = kSpan + 1;

}  // namespace skiff::winograd

#endif  // SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_WINOGRAD_TRANSFORMS_H_
