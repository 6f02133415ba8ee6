// The ops that pick or count elements by their values.
#include <algorithm>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/ops/shapes/rules.h"
#include "generated/args/search.h"

namespace skiff {
namespace {

absl::StatusOr<TensorView> Broadcast(CpuContext& context, const TensorView& x, const Shape& shape) {
  if (x.size() == ElementCount(shape)) return x;
  SKIFF_ASSIGN_OR_RETURN(std::byte * data,
                         context.Scratch<std::byte>(ElementCount(shape) * x.element_size()));
  MutableTensorView copy(x.dtype(), shape, data);
  SKIFF_RETURN_IF_ERROR(CopyView(context, x, StridedView(x).BroadcastTo(shape), copy));
  return copy;
}

}  // namespace

absl::Status NonzeroCpu(CpuContext& context, const NonzeroArgs& args) {
  const int64_t size = args.x.size();
  SKIFF_ASSIGN_OR_RETURN(bool* mask, context.Scratch<bool>(size));
  Convert(context, args.x, {DataType::kBool, {size}, mask});
  SKIFF_RETURN_IF_ERROR(
      context.Allocate(args.out, {std::count(mask, mask + size, true), args.x.rank()}));
  const Shape strides = RowMajorStrides(args.x.shape());
  auto* out = args.out.data<int64_t>();
  for (int64_t i = 0; i < size; ++i) {
    if (!mask[i]) continue;
    for (int axis = 0; axis < args.x.rank(); ++axis) *out++ = i / strides[axis] % args.x.dim(axis);
  }
  return absl::OkStatus();
}

absl::Status MaskedSelectCpu(CpuContext& context, const MaskedSelectArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Shape shape, shapes::Broadcast(args.x.shape(), args.mask.shape()));
  SKIFF_ASSIGN_OR_RETURN(const TensorView x, Broadcast(context, args.x, shape));
  SKIFF_ASSIGN_OR_RETURN(const TensorView mask, Broadcast(context, args.mask, shape));
  const bool* selected = mask.data<bool>();
  const int64_t size = x.size();
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, {std::count(selected, selected + size, true)}));
  VisitWidth(x.element_size(), [&]<class T> {
    T* out = args.out.data<T>();
    for (int64_t i = 0; i < size; ++i) {
      if (selected[i]) *out++ = x.data<T>()[i];
    }
  });
  return absl::OkStatus();
}

absl::Status BincountCpu(CpuContext&, const BincountArgs& args) {
  Fill(args.out, 0);
  VisitAmong<int64_t, float, double>(args.out.dtype(), [&]<class T> {
    for (int64_t i = 0; i < args.x.size(); ++i) {
      T& bin = args.out.data<T>()[args.x.at(i).integer()];
      bin = ScalarMath<T>::Add(
          bin, ConvertElement<T>(args.weights != nullptr ? args.weights->at(i) : Scalar(1)));
    }
  });
  return absl::OkStatus();
}

}  // namespace skiff
