#ifndef SKIFF_CORE_OPS_SHAPES_STRIDED_VIEW_H_
#define SKIFF_CORE_OPS_SHAPES_STRIDED_VIEW_H_

#include "absl/status/statusor.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// Elements of a row-major tensor, picked without moving them: element (i, j, ...) of the view is
// the tensor's element offset + i * strides[0] + j * strides[1] + ...
struct StridedView {
  explicit StridedView(const TensorView& whole)
      : shape(whole.shape()), strides(RowMajorStrides(whole.shape())) {}

  int rank() const { return static_cast<int>(shape.size()); }

  void InsertAxis(int axis, int64_t size, int64_t stride);
  void RemoveAxis(int axis);
  void Reverse(int axis);

  // Its axis i is axis `perm[i]` of this view, where `perm` has been checked.
  StridedView Permuted(IntList perm) const;
  // Python's slices, but an end of -1 with a negative step runs through index 0. The axes in
  // `removed` must be left with one index each.
  absl::StatusOr<StridedView> Slice(IntList axes, IntList starts, IntList ends, IntList steps,
                                    IntList removed) const;
  // NumPy's broadcasting, one way.
  absl::StatusOr<StridedView> BroadcastTo(IntList target) const;
  // The other axes, and then the diagonal that is `above` the main one.
  absl::StatusOr<StridedView> Diagonal(int64_t above, int64_t row_axis, int64_t column_axis) const;

  Shape shape;
  Shape strides;
  int64_t offset = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_STRIDED_VIEW_H_
