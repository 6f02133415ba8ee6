// What the host's side of the CUDA kernels shares.
#ifndef SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_
#define SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_

#include "core/backends/common/optional_input.h"
#include "core/backends/cuda/cuda_context.h"
#include "core/backends/cuda/device/kernels.h"
#include "core/ops/op_call.h"

namespace skiff {

template <class Kernel>
void Launch(CudaContext& context, int64_t count, const Kernel& kernel) {
  context.stream().Launch(cuda::Kernels::NumberOf<Kernel>(), &kernel, count);
}

// A walk over `shape` with `strides` for its first operands. Axes that all walk as one are merged.
template <int kOperands>
Walk<kOperands> WalkOf(IntList shape, absl::Span<const Shape> strides) {
  Walk<kOperands> walk;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    const int last = walk.rank - 1;
    bool continues = last >= 0;
    for (size_t i = 0; continues && i < strides.size(); ++i)
      continues = strides[i][axis] == walk.strides[last][i] * walk.sizes[last];
    if (continues) {
      walk.sizes[last] *= shape[axis];
      continue;
    }
    for (size_t i = 0; i < strides.size(); ++i) walk.strides[walk.rank][i] = strides[i][axis];
    walk.sizes[walk.rank++] = shape[axis];
  }
  return walk;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_
