// Index arithmetic that kernels share.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_

#include <cstdint>

#include "core/base/host_device.h"

namespace skiff {

// Removes the fastest-moving coordinate, whose axis has `size`, from a row-major index.
SKIFF_HOST_DEVICE inline int64_t TakeCoordinate(int64_t& index, int64_t size) {
  const int64_t whole = index;
  // A GPU takes several times longer to divide in 64 bits.
  index = ((whole | size) >> 32) == 0 ? static_cast<uint32_t>(whole) / static_cast<uint32_t>(size)
                                      : whole / size;
  return whole - index * size;
}

// A loop over a shape, in which each of several operands moves with strides of its own.
template <int kOperands>
struct Walk {
  // The view of the op `tile` has twice the most axes that a tensor can have.
  static constexpr int kMostAxes = 18;

  struct Offsets {
    int64_t of[kOperands] = {};
  };

  SKIFF_HOST_DEVICE Offsets At(int64_t index) const {
    Offsets offsets;
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t coordinate = axis + 1 < rank ? TakeCoordinate(index, sizes[axis]) : index;
      for (int i = 0; i < kOperands; ++i) offsets.of[i] += coordinate * strides[axis][i];
    }
    return offsets;
  }

  // The axes are listed from the fastest-moving to the slowest.
  int rank = 0;
  int64_t sizes[kMostAxes] = {};
  int64_t strides[kMostAxes][kOperands] = {};
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_
