#include "core/backends/cpu/gemm/levels.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/backends/cpu/gemm/int16_kernel.h"

namespace skiff {
namespace {

// One column of a panel, whose rows are `width` apart.
struct PanelColumn {
  // Stores each weight times `factor`, and says whether all of those are whole.
  bool TryLevels(float factor) const {
    // A weight has been rounded a few times, as it was scaled.
    constexpr float kTolerance = 1e-6F;
    constexpr float kShifter = 0x1.8p23F;
    for (int64_t k = 0; k < depth; ++k) {
      const float scaled = weights[k * width] * factor;
      const float level = scaled + kShifter - kShifter;
      if (!(std::abs(scaled - level) <= kTolerance * std::abs(level))) return false;
      const auto integer = static_cast<int16_t>(level);
      std::memcpy(pairs + (k / 2 * width * 2 + k % 2) * sizeof integer, &integer, sizeof integer);
    }
    return true;
  }

  // The column's step, or NaN if it has none.
  float FindLevels() const {
    float largest = 0;
    for (int64_t k = 0; k < depth; ++k) largest = std::max(largest, std::abs(weights[k * width]));
    if (largest == 0) return TryLevels(1) ? 0 : NAN;
    // The largest weight is likeliest to be at level 127, and then at those just below.
    for (int i = 0; i < kLargestLevel; ++i) {
      const auto level = static_cast<float>(i < 127 ? 127 - i : i + 1);
      if (TryLevels(level / largest)) return largest / level;
    }
    return NAN;
  }

  const float* weights;
  std::byte* pairs;
  int64_t depth;
  int64_t width;
};

}  // namespace

bool RecoverLevels(const PanelLayout& from, const float* floats, float input_step,
                   const PanelLayout& to, float* integers) {
  if (!std::isnormal(1 / input_step)) return false;
  std::fill(std::fill_n(integers + to.gains_offset(), to.depth, 1 / input_step),
            integers + to.floats(), 0.0F);
  for (int64_t panel = 0; panel < from.panels; ++panel) {
    const int64_t width = from.width(panel);
    const float* source = floats + from.offset(panel);
    float* target = integers + to.offset(panel);
    std::copy_n(source, width, target);
    std::fill_n(target + to.pairs() * width, 2 * width, 0.0F);  // The depth may end within these.
    for (int64_t c = 0; c < width; ++c) {
      const PanelColumn column{source + width + c,
                               reinterpret_cast<std::byte*>(target + 2 * width + c), from.depth,
                               width};
      target[width + c] = column.FindLevels() * input_step;
      if (!std::isfinite(target[width + c])) return false;
    }
  }
  return true;
}

}  // namespace skiff
