#ifndef SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_VIEW_H_
#define SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_VIEW_H_

#include "core/backends/cpu/movement/strided_copy.h"
#include "core/ops/shapes/strided_view.h"

namespace skiff {

// Fills `out`, in row-major order, with the elements of `x` that `view` picks.
inline absl::Status CopyView(const CpuContext& context, const TensorView& x,
                             const absl::StatusOr<StridedView>& view,
                             const MutableTensorView& out) {
  if (!view.ok() || out.empty()) return view.status();
  const int64_t width = x.element_size();
  StridedCopy(view->shape, width, {x.bytes() + view->offset * width, view->strides}, {out.bytes()})
      .Run(context);
  return absl::OkStatus();
}

// Copies all of `x`, unless the op runs in place.
inline void CopyAll(const CpuContext& context, const TensorView& x, const MutableTensorView& out) {
  if (x.bytes() != out.bytes())
    StridedCopy({x.size()}, x.element_size(), {x.bytes()}, {out.bytes()}).Run(context);
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_VIEW_H_
