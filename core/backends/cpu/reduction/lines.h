#ifndef SKIFF_CORE_BACKENDS_CPU_REDUCTION_LINES_H_
#define SKIFF_CORE_BACKENDS_CPU_REDUCTION_LINES_H_

#include "core/device/cpu_context.h"

namespace skiff {

// The elements along one axis, at one position on all the others.
struct Line {
  // Where the line's element `index` is, in a tensor whose size on the axis is `size`.
  int64_t offset(int64_t index, int64_t size) const {
    return (outer * size + index) * stride + inner;
  }

  int64_t outer;
  int64_t inner;
  int64_t stride;
};

// Calls `task(line, thread)` for each line along the middle axis of `split`.
inline void ForEachLine(const CpuContext& context, const AxisSplit& split, int64_t cost_per_element,
                        absl::FunctionRef<void(const Line&, int)> task) {
  context.ParallelRanges(split.outer * split.inner, split.size * cost_per_element,
                         [&](int64_t begin, int64_t end, int thread) {
                           for (int64_t i = begin; i < end; ++i)
                             task({i / split.inner, i % split.inner, split.inner}, thread);
                         });
}

// Sets one element of an int32 or int64 tensor.
inline void SetIndex(const MutableTensorView& indices, int64_t offset, int64_t index) {
  VisitAmong<int64_t, int32_t>(indices.dtype(),
                               [&]<class T> { indices.data<T>()[offset] = static_cast<T>(index); });
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_REDUCTION_LINES_H_
