// Plain data, which may cross to a GPU.
#ifndef SKIFF_CORE_BACKENDS_COMMON_RESAMPLING_TAPS_H_
#define SKIFF_CORE_BACKENDS_COMMON_RESAMPLING_TAPS_H_

#include <cstdint>

namespace skiff {

// One term of an element that `resample` gives.
struct ResamplingTap {
  // In the first tap of a result that lies outside the input.
  static constexpr int64_t kOutside = -1;

  int64_t index;
  double weight;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_RESAMPLING_TAPS_H_
