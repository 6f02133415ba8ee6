// Kernels that lay out an operand of a product as cuBLAS takes it.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_OPERANDS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_OPERANDS_H_

#include <cmath>

#include "core/backends/cuda/device/convolution.h"
#include "core/backends/cuda/device/lines.h"
#include "skiff/float16.h"

namespace skiff::cuda {

// Lines of terms. A product sums over the terms of a line of each operand.
struct Operand {
  // Makes the operand the patches of images, whose pixels are `line_stride` apart. A line is then a
  // pixel of a convolution's result, and a term is [filter row, filter column, channel].
  struct Patches {
    Slide rows = {};
    Slide columns = {};
    Divisor channels = {};
    Divisor filter_width = columns.taps;
    Divisor out_width = columns.output;
    Divisor out_height = rows.output;
  };

  SKIFF_HOST_DEVICE bool has_patches() const { return patches.channels.size() > 0; }

  // Several lanes must be the channels of one pixel.
  template <int kLanes = 1>
  SKIFF_HOST_DEVICE Lanes<kLanes> At(int64_t line, int64_t term) const {
    if (!has_patches()) return Lanes<kLanes>::At(data + line * line_stride + term * term_stride);
    const int64_t channel = patches.channels.Take(term);
    const int across = patches.columns.Source(static_cast<int>(patches.out_width.Take(line)),
                                              static_cast<int>(patches.filter_width.Take(term)));
    const int down = patches.rows.Source(static_cast<int>(patches.out_height.Take(line)),
                                         static_cast<int>(term));
    if (!patches.rows.Holds(down) || !patches.columns.Holds(across)) return Lanes<kLanes>::All(0);
    const int64_t pixel = (line * patches.rows.input + down) * patches.columns.input + across;
    return Lanes<kLanes>::At(data + pixel * line_stride + channel);
  }

  const float* data;
  int64_t line_stride;
  int64_t term_stride = 1;
  Patches patches = {};
};

// Writes [batch, lines from `first_line` on, terms]. For a convolution, this is im2col.
template <int kLanes>
struct GatherOperand {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    int64_t member = item * kLanes;
    const int64_t term = terms.Take(member);
    const int64_t line = first_line + line_count.Take(member);
    Operand own = operand;
    own.data += member * batch_stride;
    own.At<kLanes>(line, term).Store(out + item * kLanes);
  }

  Operand operand;
  int64_t batch_stride;
  int64_t first_line;
  Divisor line_count;
  Divisor terms;
  float* out;
};

// Writes lines from `first_line` on as float16, with zeros after their `terms`. Each is divided by
// a power of two that brings its largest finite term near the top of float16's range. So none
// overflows, and a term loses digits only if it is under 2^-28 of that.
struct HalveOperand {
  static constexpr int kTopExponent = 14;

  template <class Team>
  SKIFF_HOST_DEVICE void operator()(int64_t line, const Team& team) const {
    const auto read = [&](int64_t term) {
      return term < terms ? operand.At(first_line + line, term).of[0] : 0;
    };
    const float largest =
        lines.Fold(team, Combiner<float>{Combination::kLargest}, read,
                   [](int64_t, float term) { return std::isfinite(term) ? std::abs(term) : 0; });
    const int exponent = largest > 0 ? ::ilogbf(largest) - kTopExponent : 0;
    if (team.lane() == 0) exponents[line] = exponent;
    lines.ForEach(team, read, [&](int64_t i, float term) {
      out[line * lines.length + i] = Float16(::ldexpf(term, -exponent));
    });
  }

  Lines lines;
  Operand operand;
  int64_t first_line;
  int64_t terms;
  Float16* out;
  int* exponents;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_OPERANDS_H_
