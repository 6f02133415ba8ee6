// Updates are applied in order on one thread, since several may meet in one element.
#include <algorithm>
#include <cstring>

#include "core/backends/common/scatter_rules.h"
#include "core/backends/cpu/indexing/slices.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/ops/shapes/indexing.h"

namespace skiff {
namespace {

// `updates` has a slice for each of `slices`. Without `include_self`, the first update to a slice
// replaces it. A mean is left as a sum.
absl::Status Scatter(CpuContext& context, const Slices& slices, const std::byte* updates,
                     ScatterReduction reduction, bool include_self, const MutableTensorView& out) {
  const int64_t width = out.element_size();
  bool* is_combined = nullptr;
  if (!include_self) {
    SKIFF_ASSIGN_OR_RETURN(is_combined, context.Scratch<bool>(out.size()));
    std::fill_n(is_combined, out.size(), false);
  }
  for (const int64_t offset : slices.offsets) {
    const std::byte* update = std::exchange(updates, updates + slices.length * width);
    if (reduction == ScatterReduction::kAssign ||
        (!include_self && !std::exchange(is_combined[offset], true))) {
      std::memcpy(out.bytes() + offset * width, update, slices.length * width);
      continue;
    }
    VisitDataType(out.dtype(), [&]<class T> {
      T* to = out.data<T>() + offset;
      const T* from = reinterpret_cast<const T*>(update);
      for (int64_t i = 0; i < slices.length; ++i) to[i] = Combined(reduction, to[i], from[i]);
    });
  }
  return absl::OkStatus();
}

absl::Status Add(CpuContext& context, const auto& args, const absl::StatusOr<Slices>& slices,
                 const TensorView& updates) {
  if (!slices.ok()) return slices.status();
  CopyAll(context, args.x, args.out);
  return Scatter(context, *slices, updates.bytes(), ScatterReduction::kAdd, /*include_self=*/true,
                 args.out);
}

absl::StatusOr<const std::byte*> RowMajor(CpuContext& context, const TensorView& x,
                                          const StridedView& view) {
  SKIFF_ASSIGN_OR_RETURN(std::byte * copy,
                         context.Scratch<std::byte>(ElementCount(view.shape) * x.element_size()));
  SKIFF_RETURN_IF_ERROR(CopyView(context, x, view, {x.dtype(), view.shape, copy}));
  return copy;
}

void DivideByCounts(absl::Span<int64_t> offsets, bool include_self, const MutableTensorView& out) {
  std::ranges::sort(offsets);
  for (auto* first = offsets.begin(); first != offsets.end();) {
    auto* last = std::upper_bound(first, offsets.end(), *first);
    VisitDataType(out.dtype(), [&]<class T> {
      T& sum = out.data<T>()[*first];
      const auto count = ConvertElement<Computed<T>>(last - first + (include_self ? 1 : 0));
      sum = static_cast<T>(ScalarMath<Computed<T>>::Divide(static_cast<Computed<T>>(sum), count));
    });
    first = last;
  }
}

}  // namespace

absl::Status ScatterCpu(CpuContext& context, const ScatterArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Slices slices,
                         SlicesAlongAxis(context, args.x.shape(), 0, args.index));
  CopyAll(context, args.x, args.out);
  return Scatter(context, slices, args.updates.bytes(),
                 args.overwrite ? ScatterReduction::kAssign : ScatterReduction::kAdd,
                 /*include_self=*/args.overwrite, args.out);
}

absl::Status ScatterNdAddCpu(CpuContext& context, const ScatterNdAddArgs& args) {
  return Add(context, args, SlicesAtCoordinates(context, args.x.shape(), args.index), args.updates);
}

absl::Status IndexAddCpu(CpuContext& context, const IndexAddArgs& args) {
  return Add(context, args, SlicesAlongAxis(context, args.x.shape(), args.axis, args.index),
             args.add_value);
}

absl::Status IndexPutCpu(CpuContext& context, const IndexPutArgs& args) {
  Shape selected;
  SKIFF_ASSIGN_OR_RETURN(const Slices slices,
                         SlicesAtIndices(context, args.x.shape(), args.indices, selected));
  SKIFF_ASSIGN_OR_RETURN(const StridedView view, ValuesFor(args.value, selected));
  SKIFF_ASSIGN_OR_RETURN(const std::byte* values, RowMajor(context, args.value, view));
  CopyAll(context, args.x, args.out);
  return Scatter(context, slices, values,
                 args.accumulate ? ScatterReduction::kAdd : ScatterReduction::kAssign,
                 /*include_self=*/true, args.out);
}

absl::Status PutAlongAxisCpu(CpuContext& context, const PutAlongAxisArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Slices slices,
                         ElementsAlongAxis(context, args.x.shape(), args.axis, args.index));
  StridedView used(args.values);
  used.shape = args.index.shape();
  SKIFF_ASSIGN_OR_RETURN(const std::byte* values, RowMajor(context, args.values, used));
  CopyAll(context, args.x, args.out);
  SKIFF_RETURN_IF_ERROR(Scatter(context, slices, values, args.reduce, args.include_self, args.out));
  if (args.reduce == ScatterReduction::kMean)
    DivideByCounts(slices.offsets, args.include_self, args.out);
  return absl::OkStatus();
}

absl::Status SetValueCpu(CpuContext& context, const SetValueArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const StridedView to, TargetOf(args));
  CopyAll(context, args.x, args.out);
  if (ElementCount(to.shape) == 0) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(const StridedView from, ValuesFor(args.values, to.shape));
  const int64_t width = args.x.element_size();
  StridedCopy(to.shape, width, {args.values.bytes(), from.strides},
              {args.out.bytes() + to.offset * width, to.strides})
      .Run(context);
  return absl::OkStatus();
}

}  // namespace skiff
