#ifndef SKIFF_CORE_BACKENDS_COMMON_SORT_KEY_H_
#define SKIFF_CORE_BACKENDS_COMMON_SORT_KEY_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/base/host_device.h"

namespace skiff {

// An integer that orders as the element does, with NaN last. One sort then serves every dtype.
template <class T>
SKIFF_HOST_DEVICE int64_t SortKey(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return INT64_MAX;
    const auto magnitude = std::bit_cast<int64_t>(std::abs(double{value}));
    return value < 0 ? -magnitude : magnitude;
  } else {
    return value;
  }
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_SORT_KEY_H_
