// What the host's side of the CUDA kernels shares.
#ifndef SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_
#define SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_

#include "core/backends/common/optional_input.h"
#include "core/backends/cuda/cuda_context.h"
#include "core/backends/cuda/device/kernels.h"
#include "core/ops/op_call.h"
#include "core/ops/shapes/strided_view.h"

namespace skiff {

static_assert(cuda::kMostAxes == kMaxRank);

template <class Kernel>
void Launch(Stream& stream, int64_t count, Kernel kernel) {
  static_assert(alignof(Kernel) == sizeof(int64_t));
  ClearPadding(kernel);
  stream.Launch({cuda::Kernels::NumberOf<Kernel>(), &kernel, count}, sizeof(kernel));
}

template <class Kernel>
void Launch(CudaContext& context, int64_t count, const Kernel& kernel) {
  Launch(context.stream(), count, kernel);
}

// Calls `launch.template operator()<kLanes>()` with the most lanes that `length` is whole runs of.
template <class Launcher>
void InLanesOf(int64_t length, const Launcher& launch) {
  if (length % cuda::kQuad == 0) return launch.template operator()<cuda::kQuad>();
  launch.template operator()<1>();
}

// A walk over `shape` with `strides` for its first operands. Axes that all walk as one are merged.
template <int kOperands, int kAxes = cuda::kMostAxes>
cuda::Walk<kOperands, kAxes> WalkOf(IntList shape, absl::Span<const Shape> strides) {
  cuda::Walk<kOperands, kAxes> walk;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    const int last = walk.rank - 1;
    bool continues = last >= 0;
    for (size_t i = 0; continues && i < strides.size(); ++i)
      continues = strides[i][axis] == walk.strides[last][i] * walk.sizes[last].size();
    if (continues) {
      walk.sizes[last] = walk.sizes[last].size() * shape[axis];
      continue;
    }
    for (size_t i = 0; i < strides.size(); ++i) walk.strides[walk.rank][i] = strides[i][axis];
    walk.sizes[walk.rank++] = shape[axis];
  }
  return walk;
}

// Fails unless a kernel can count to `size` in an int, with room to spare.
absl::Status CheckFitsKernel(int64_t size);

inline cuda::Lines LinesOf(const AxisSplit& split) { return {split.size, split.inner}; }

inline cuda::Move MoveOf(const TensorView& from, const MutableTensorView& to) {
  return {static_cast<int>(from.element_size()), from.bytes(), to.bytes()};
}

// Copies the elements that `from` picks in `x` to those that `to` picks in `out`.
void CopyStrided(Stream& stream, const TensorView& x, const StridedView& from,
                 const MutableTensorView& out, const StridedView& to);
// The same, to all of `out`.
void CopyView(Stream& stream, const TensorView& x, const StridedView& from,
              const MutableTensorView& out);

// Queues an element-wise op whose type variable is T, and whose inputs broadcast to `out`.
template <class T>
void LaunchFormula(CudaContext& context, const cuda::Formula& formula, TensorList inputs,
                   const MutableTensorView& out);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_LAUNCH_H_
