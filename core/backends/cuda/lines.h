#ifndef SKIFF_CORE_BACKENDS_CUDA_LINES_H_
#define SKIFF_CORE_BACKENDS_CUDA_LINES_H_

#include "core/backends/cuda/launch.h"

namespace skiff {

// Queues the reduction of the middle axis of `split`.
template <class T>
absl::Status ReduceLines(CudaContext& context, AxisSplit split, cuda::Reduction<T> reduction) {
  // A team reads a line well only if it lies together, and one team is too few for a very long one.
  constexpr int64_t kLongestAlone = 64;
  constexpr int64_t kLongestForTeam = 1 << 14;
  constexpr int64_t kShrinkage = 16;
  const auto shorten = [&](int64_t kept, const cuda::Reduction<T>& step) {
    const int64_t count = split.outer * kept * split.inner;
    if constexpr (std::is_same_v<T, float>) {
      InLanesOf(split.inner, [&]<int kLanes> {
        Launch(context, count / kLanes,
               cuda::Shorten<T, kLanes>{split.size, split.inner, kept, step});
      });
    } else {
      Launch(context, count, cuda::Shorten<T, 1>{split.size, split.inner, kept, step});
    }
  };
  if (split.size <= kLongestAlone) {
    shorten(1, reduction);
    return absl::OkStatus();
  }
  for (bool is_scattered = split.inner > 1; is_scattered || split.size > kLongestForTeam;
       is_scattered = false) {
    const int64_t kept = DivideRoundingUp(split.size, kShrinkage);
    SKIFF_ASSIGN_OR_RETURN(T * shorter, context.Scratch<T>(split.outer * kept * split.inner));
    shorten(kept, {reduction.how, 1, reduction.x, shorter});
    reduction.x = shorter;
    split.size = kept;
  }
  Launch(context, split.outer * split.inner, cuda::Reduce<T>{LinesOf(split), reduction});
  return absl::OkStatus();
}

// The elements of an integer or bool tensor, as int64.
absl::StatusOr<const int64_t*> AsInt64(CudaContext& context, const TensorView& x);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_LINES_H_
