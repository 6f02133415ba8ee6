#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEXING_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEXING_H_

#include "core/backends/common/scatter_rules.h"
#include "core/backends/cuda/device/index_fault.h"
#include "core/backends/cuda/device/movement.h"

namespace skiff::cuda {

// A tensor of int32 or int64 indices.
struct Indices {
  // The index at `position`, for an axis of `size`. It is Move::kNowhere if that is a fault.
  SKIFF_HOST_DEVICE int64_t At(int64_t position, int64_t size) const {
    const int64_t index = are_wide ? static_cast<const int64_t*>(data)[position]
                                   : static_cast<const int32_t*>(data)[position];
    if (index < size && index >= (wrap ? -size : 0)) return index < 0 ? index + size : index;
    if (watch.fault->finder == nullptr) *watch.fault = {watch.op, index, size};
    return Move::kNowhere;
  }

  const void* data;
  bool are_wide;
  // Whether a negative index counts from the end.
  bool wrap;
  IndexWatch watch;
};

// Picks slices by index, from [outer, size, inner] to [outer, count, inner].
struct Gather {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t outer = index;
    const int64_t within = inner.Take(outer);
    const int64_t slice = indices.At(count.Take(outer), size);
    const bool is_zero = slice == Move::kNowhere || slice == padding;
    move(is_zero ? Move::kNowhere : (outer * size + slice) * inner.size() + within, index);
  }

  int64_t size;
  Divisor inner;
  Indices indices;
  Divisor count;
  // The slice that reads as zeros, if any.
  int64_t padding;
  Move move;
};

// Picks slices by their coordinates on the first `depth` axes.
struct GatherAtCoordinates {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t point = index;
    const int64_t within = inner.Take(point);
    int64_t slice = 0;
    for (int axis = 0; axis < depth; ++axis) {
      const int64_t coordinate = indices.At(point * depth + axis, sizes[axis]);
      if (coordinate == Move::kNowhere) return move(Move::kNowhere, index);
      slice = slice * sizes[axis] + coordinate;
    }
    move(slice * inner.size() + within, index);
  }

  int depth;
  int64_t sizes[kMostAxes];
  Divisor inner;
  Indices indices;
  Move move;
};

struct TakeAlongAxis {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const int64_t chosen = indices.At(index, size);
    move(chosen == Move::kNowhere ? chosen : others.At(index).of[0] + chosen * stride, index);
  }

  // Over the shape of the indices, with the source's strides for all but the axis.
  Walk<1> others;
  int64_t size;
  int64_t stride;
  Indices indices;
  Move move;
};

// One thread takes each line, since several updates may meet in an element, and their order counts.
template <class T>
struct PutAlongAxis {
  enum Operand { kOut, kIndex, kValue };

  SKIFF_HOST_DEVICE void operator()(int64_t line) const {
    const auto starts = others.At(line);
    const auto for_each_update = [&](const auto& visit) {
      for (int64_t i = 0; i < count; ++i) {
        const int64_t chosen = indices.At(starts.of[kIndex] + i * strides[kIndex], size);
        if (chosen != Move::kNowhere) visit(i, starts.of[kOut] + chosen * strides[kOut]);
      }
    };
    for_each_update([&](int64_t, int64_t at) { hits[at] = include_self ? 1 : 0; });
    for_each_update([&](int64_t i, int64_t at) {
      const T value = values[starts.of[kValue] + i * strides[kValue]];
      const bool replaces = hits[at]++ == 0 || reduction == ScatterReduction::kAssign;
      out[at] = replaces ? value : Combined(reduction, out[at], value);
    });
    if (reduction != ScatterReduction::kMean) return;
    for_each_update([&](int64_t, int64_t at) {
      out[at] = ScalarMath<T>::Divide(out[at], static_cast<T>(hits[at]));
      hits[at] = 1;
    });
  }

  Walk<3> others;
  int64_t strides[3];
  // The axis's size in `out`, and in the indices.
  int64_t size;
  int64_t count;
  Indices indices;
  const T* values;
  ScatterReduction reduction;
  bool include_self;
  // Scratch, with room for a count for each element of `out`.
  int64_t* hits;
  T* out;
};

struct OneHot {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t position = index;
    const int64_t own = classes.Take(position);
    out[index] = indices.At(position, classes.size()) == own ? 1 : 0;
  }

  Indices indices;
  Divisor classes;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEXING_H_
