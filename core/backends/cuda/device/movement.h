#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_

#include "core/backends/cuda/device/index_fault.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

SKIFF_HOST_DEVICE inline void CopyElement(int width, const void* from, int64_t from_index, void* to,
                                          int64_t to_index) {
  const auto copy = [&](auto element) {
    using T = decltype(element);
    static_cast<T*>(to)[to_index] = static_cast<const T*>(from)[from_index];
  };
  if (width == 4) return copy(uint32_t{});
  if (width == 8) return copy(uint64_t{});
  if (width == 2) return copy(uint16_t{});
  copy(uint8_t{});
}

struct CopyStrided {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto offsets = walk.At(index);
    CopyElement(width, from, offsets.of[0], to, offsets.of[1]);
  }

  Walk<2> walk;
  int width;
  const void* from;
  void* to;
};

struct Fill {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const { out[index] = value; }

  float value;
  float* out;
};

// Picks slices by index, from [outer, size, inner] to [outer, count, inner].
struct Gather {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t outer = index;
    const int64_t within = TakeCoordinate(outer, inner);
    const int64_t position = TakeCoordinate(outer, count);
    const int64_t slice = has_wide_indices ? static_cast<const int64_t*>(indices)[position]
                                           : static_cast<const int32_t*>(indices)[position];
    const bool is_outside = slice >= size || slice < (wraps ? -size : 0);
    if (is_outside) *fault = {1, slice, size};
    const uint64_t zero = 0;
    if (is_outside || (!wraps && slice == padding)) return CopyElement(width, &zero, 0, out, index);
    CopyElement(width, x, (outer * size + (slice < 0 ? slice + size : slice)) * inner + within, out,
                index);
  }

  const void* x;
  int width;
  int64_t size;
  int64_t inner;
  const void* indices;
  bool has_wide_indices;
  int64_t count;
  // Whether a negative index counts from the end. If not, the index `padding` gives zeros.
  bool wraps;
  int64_t padding;
  void* out;
  IndexFault* fault;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_
