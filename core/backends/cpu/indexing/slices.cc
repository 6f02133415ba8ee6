#include "core/backends/cpu/indexing/slices.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "core/ops/shapes/rules.h"

namespace skiff {
namespace {

using Offsets = absl::Span<int64_t>;

absl::StatusOr<Offsets> NewOffsets(CpuContext& context, int64_t count) {
  SKIFF_ASSIGN_OR_RETURN(int64_t* data, context.Scratch<int64_t>(count));
  return Offsets(data, count);
}

absl::StatusOr<Offsets> Widened(CpuContext& context, const TensorView& index) {
  SKIFF_ASSIGN_OR_RETURN(const Offsets copy, NewOffsets(context, index.size()));
  Convert(context, index, {DataType::kInt64, {index.size()}, copy.data()});
  return copy;
}

absl::Status Check(int64_t& index, int64_t size, Negatives negatives = Negatives::kWrap) {
  if (index >= size || index < (negatives == Negatives::kWrap ? -size : 0)) [[unlikely]] {
    return InvalidArgument("index ", index, " is out of range for an axis of size ", size);
  }
  if (index < 0) index += size;
  return absl::OkStatus();
}

// Calls `visit(position, offset)` for each position of `shape` in row-major order, with the offset
// that `strides` give it.
void Walk(IntList shape, IntList strides, const auto& visit) {
  Shape at(shape.size(), 0);
  for (int64_t position = 0, offset = 0, count = ElementCount(shape); position < count;
       ++position) {
    visit(position, offset);
    for (size_t axis = shape.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++at[axis] < shape[axis]) break;
      offset -= std::exchange(at[axis], 0) * strides[axis];
    }
  }
}

// What one index or mask adds to the offset of each slice.
struct Term {
  Shape shape;
  Offsets offsets;
};

// `axes` are those that it indexes, and `stride` is that of the last of them.
absl::StatusOr<Term> TermOf(CpuContext& context, const TensorView& index, IntList axes,
                            int64_t stride) {
  SKIFF_ASSIGN_OR_RETURN(const Offsets offsets, Widened(context, index));
  if (index.dtype() != DataType::kBool) {
    for (int64_t& offset : offsets) {
      SKIFF_RETURN_IF_ERROR(Check(offset, axes[0]));
      offset *= stride;
    }
    return Term{index.shape(), offsets};
  }
  if (index.shape() != axes)
    return InvalidArgument("a mask of shape ", ToString(index.shape()), " does not fit axes ",
                           ToString(axes));
  int64_t count = 0;
  for (int64_t i = 0; i < std::ssize(offsets); ++i) {
    if (offsets[i] != 0) offsets[count++] = i * stride;
  }
  return Term{{count}, offsets.first(count)};
}

}  // namespace

absl::StatusOr<Slices> SlicesAlongAxis(CpuContext& context, IntList shape, int64_t axis,
                                       const TensorView& index, Negatives negatives) {
  const AxisSplit split = SplitAtAxis(shape, axis);
  SKIFF_ASSIGN_OR_RETURN(const Offsets indices, Widened(context, index));
  for (int64_t& one : indices) SKIFF_RETURN_IF_ERROR(Check(one, split.size, negatives));
  SKIFF_ASSIGN_OR_RETURN(const Offsets offsets,
                         NewOffsets(context, SaturatingProduct({split.outer, index.size()})));
  for (int64_t *offset = offsets.data(), outer = 0; offset != offsets.end(); ++outer) {
    for (const int64_t one : indices) *offset++ = (outer * split.size + one) * split.inner;
  }
  return Slices{offsets, split.inner};
}

absl::StatusOr<Slices> SlicesAtCoordinates(CpuContext& context, IntList shape,
                                           const TensorView& index) {
  const int64_t depth = index.dim(-1);
  const Shape strides = RowMajorStrides(shape);
  SKIFF_ASSIGN_OR_RETURN(const Offsets coordinates, Widened(context, index));
  SKIFF_ASSIGN_OR_RETURN(
      const Offsets offsets,
      NewOffsets(context, ElementCount(IntList(index.shape()).first(index.rank() - 1))));
  int64_t* coordinate = coordinates.data();
  for (int64_t& offset : offsets) {
    offset = 0;
    for (int64_t axis = 0; axis < depth; ++axis, ++coordinate) {
      SKIFF_RETURN_IF_ERROR(Check(*coordinate, shape[axis]));
      offset += *coordinate * strides[axis];
    }
  }
  return Slices{offsets, ElementCount(shape.subspan(depth))};
}

absl::StatusOr<Slices> ElementsAlongAxis(CpuContext& context, IntList shape, int64_t axis,
                                         const TensorView& index) {
  const int along = WrappedAxis(axis, index.rank());
  SKIFF_ASSIGN_OR_RETURN(const Offsets offsets, Widened(context, index));
  for (int64_t& one : offsets) SKIFF_RETURN_IF_ERROR(Check(one, shape[along]));
  Shape strides = RowMajorStrides(shape);
  const int64_t stride = std::exchange(strides[along], 0);
  Walk(index.shape(), strides,
       [&](int64_t i, int64_t offset) { offsets[i] = offset + offsets[i] * stride; });
  return Slices{offsets};
}

absl::StatusOr<Slices> SlicesAtIndices(CpuContext& context, IntList shape, TensorList indices,
                                       Shape& selected) {
  absl::InlinedVector<Term, 4> terms;
  selected.clear();
  for (const TensorView& index : indices) {
    const size_t depth = index.dtype() == DataType::kBool ? index.rank() : 1;
    if (depth > shape.size()) return InvalidArgument("there are more indices than axes");
    SKIFF_ASSIGN_OR_RETURN(terms.emplace_back(), TermOf(context, index, shape.first(depth),
                                                        ElementCount(shape.subspan(depth))));
    SKIFF_ASSIGN_OR_RETURN(selected, shapes::Broadcast(selected, terms.back().shape));
    shape.remove_prefix(depth);
  }
  SKIFF_RETURN_IF_ERROR(CheckShape(selected));
  SKIFF_ASSIGN_OR_RETURN(const Offsets offsets, NewOffsets(context, ElementCount(selected)));
  std::ranges::fill(offsets, 0);
  for (const Term& term : terms) {
    Walk(selected, BroadcastStrides(term.shape, selected),
         [&](int64_t i, int64_t from) { offsets[i] += term.offsets[from]; });
  }
  selected.insert(selected.end(), shape.begin(), shape.end());
  SKIFF_RETURN_IF_ERROR(CheckShape(selected));
  return Slices{offsets, ElementCount(shape)};
}

}  // namespace skiff
