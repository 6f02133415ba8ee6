#ifndef SKIFF_CORE_BACKENDS_COMMON_PADDING_H_
#define SKIFF_CORE_BACKENDS_COMMON_PADDING_H_

#include <cstdint>

#include "core/base/host_device.h"
#include "skiff/enums/pad_mode.h"

namespace skiff {

inline constexpr int64_t kInBorder = -1;

// The index, on an axis of `size`, whose element is seen at `index`. A constant border has none.
SKIFF_HOST_DEVICE inline int64_t PaddedSource(int64_t index, int64_t size, PadMode mode) {
  if (index >= 0 && index < size) return index;
  switch (mode) {
    case PadMode::kReflect:
      return index < 0 ? -index : 2 * (size - 1) - index;
    case PadMode::kReplicate:
      return index < 0 ? 0 : size - 1;
    case PadMode::kCircular:
      return (index % size + size) % size;
    case PadMode::kConstant:
      break;
  }
  return kInBorder;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_PADDING_H_
