// Tensor arrays. In a graph, an array is an empty tensor of shape [0, list, length]: the first
// `length` members of one of the run's lists. Lists only grow, so an array never changes, and
// appending to the newest one copies nothing.
#include <algorithm>
#include <vector>

#include "core/backends/cpu/movement/copy_view.h"
#include "core/ops/shapes/axes.h"
#include "generated/args/array.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

using Members = absl::Span<const DenseTensor>;

absl::StatusOr<Members> MembersOf(CpuContext& context, const TensorView& array) {
  const auto& lists = context.arrays();
  if (array.rank() != 3 || array.dim(0) != 0 || array.dim(1) >= std::ssize(lists) ||
      array.dim(2) > std::ssize(lists[array.dim(1)])) {
    return InvalidArgument("that is not a tensor array");
  }
  return Members(lists[array.dim(1)]).first(array.dim(2));
}

absl::Status ChargeMembers(CpuContext& context, int64_t count) {
  return context.budget().Take(SaturatingProduct({count, sizeof(DenseTensor)}));
}

// The pointer is good until the next new list.
absl::StatusOr<std::vector<DenseTensor>*> NewList(CpuContext& context, Members members) {
  SKIFF_RETURN_IF_ERROR(ChargeMembers(context, std::ssize(members) + 1));
  return &context.arrays().emplace_back(std::vector(members.begin(), members.end()));
}

absl::StatusOr<DenseTensor> NewMember(CpuContext& context, DataType dtype, IntList shape) {
  SKIFF_RETURN_IF_ERROR(ChargeMembers(context, 1));
  SKIFF_RETURN_IF_ERROR(
      context.budget().Take(TensorView(dtype, {shape.begin(), shape.end()}, nullptr).byte_size()));
  return DenseTensor::Allocate(dtype, shape);
}

absl::Status SetArray(CpuContext& context, const std::vector<DenseTensor>* list,
                      MutableTensorView& out) {
  return context.Allocate(out, {0, list - context.arrays().data(), std::ssize(*list)});
}

absl::StatusOr<int64_t> CheckedPosition(int64_t index, Members members) {
  const int64_t length = std::ssize(members);
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  return InvalidArgument("index ", index, " is out of range for an array of ", length);
}

absl::Status CopyOut(CpuContext& context, const DenseTensor& member, MutableTensorView& out) {
  if (member.dtype() != out.dtype())
    return InvalidArgument("a member is ", member.dtype(), ", not ", out.dtype());
  SKIFF_RETURN_IF_ERROR(context.Allocate(out, member.shape()));
  CopyAll(context, member, out);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TensorView>> PartsOf(CpuContext& context, const TensorView& array,
                                                DataType dtype) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, array));
  if (std::ranges::count(members, dtype, &TensorView::dtype) != std::ssize(members)) {
    return InvalidArgument("the members must all be ", dtype);
  }
  return std::vector<TensorView>(members.begin(), members.end());
}

template <class Args>
absl::Status Join(CpuContext& context, const Args& args, absl::Status (*shape)(const Args&),
                  absl::Status (*kernel)(CpuContext&, const Args&)) {
  SKIFF_RETURN_IF_ERROR(shape(args));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, Shape(args.out.shape())));
  return args.out.empty() ? absl::OkStatus() : kernel(context, args);
}

}  // namespace

absl::Status CreateArrayCpu(CpuContext& context, const CreateArrayArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const auto* list, NewList(context, {}));
  return SetArray(context, list, args.out);
}

absl::Status ArrayWriteCpu(CpuContext& context, const ArrayWriteArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, args.array));
  std::vector<DenseTensor>* list = &context.arrays()[args.array.dim(1)];
  if (args.i < std::ssize(members) || list->size() > members.size()) {
    SKIFF_ASSIGN_OR_RETURN(list, NewList(context, members));
  }
  if (args.i >= std::ssize(*list)) {
    SKIFF_RETURN_IF_ERROR(
        ChargeMembers(context, std::min(args.i, kMaxElements) + 1 - std::ssize(*list)));
    list->resize(args.i + 1, DenseTensor(args.x.dtype(), {0}, nullptr, nullptr));
  }
  SKIFF_RETURN_IF_ERROR(context.budget().Take(args.x.byte_size()));
  SKIFF_ASSIGN_OR_RETURN((*list)[args.i], DenseTensor::CopyOf(args.x));
  return SetArray(context, list, args.out);
}

absl::Status ArrayReadCpu(CpuContext& context, const ArrayReadArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, args.array));
  SKIFF_ASSIGN_OR_RETURN(const int64_t position, CheckedPosition(args.i, members));
  return CopyOut(context, members[position], args.out);
}

absl::Status ArrayPopCpu(CpuContext& context, const ArrayPopArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, args.array));
  SKIFF_ASSIGN_OR_RETURN(const int64_t position, CheckedPosition(args.index, members));
  SKIFF_RETURN_IF_ERROR(CopyOut(context, members[position], args.out));
  SKIFF_ASSIGN_OR_RETURN(auto* list, NewList(context, members));
  list->erase(list->begin() + position);
  return SetArray(context, list, args.rest);
}

absl::Status SliceArrayCpu(CpuContext& context, const SliceArrayArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, args.array));
  const TensorView positions(DataType::kBool, {std::ssize(members)}, nullptr);
  SKIFF_ASSIGN_OR_RETURN(const StridedView range,
                         StridedView(positions).Slice({0}, {args.starts}, {args.ends}, {1}, {}));
  SKIFF_ASSIGN_OR_RETURN(const auto* list,
                         NewList(context, members.subspan(range.offset, range.shape[0])));
  return SetArray(context, list, args.out);
}

absl::Status SpliceArrayCpu(CpuContext& context, const SpliceArrayArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Members members, MembersOf(context, args.array));
  const int64_t length = std::ssize(members);
  const int64_t position = args.i < 0 ? args.i + length : args.i;
  if (position < 0 || position > length - args.removed) {
    return InvalidArgument("index ", args.i, " is out of range for an array of ", length);
  }
  std::vector<DenseTensor>* list = &context.arrays()[args.array.dim(1)];
  if (position < std::ssize(*list)) {
    SKIFF_ASSIGN_OR_RETURN(list, NewList(context, members));
  }
  list->erase(list->begin() + position, list->begin() + position + args.removed);
  for (int64_t at = position; const TensorView& x : args.x) {
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor member, NewMember(context, x.dtype(), x.shape()));
    CopyAll(context, x, member);
    list->insert(list->begin() + at++, member);
  }
  return SetArray(context, list, args.out);
}

absl::Status SplitToArrayCpu(CpuContext& context, const SplitToArrayArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, args.x));
  const bool is_listed = args.split != nullptr && args.split->rank() > 0;
  SKIFF_ASSIGN_OR_RETURN(auto* list, NewList(context, {}));
  const int64_t total = args.x.dim(axis);
  StridedView part(args.x);
  int64_t first = 0;
  for (int64_t i = 0; is_listed ? i < args.split->size() : first < total; ++i) {
    const int64_t stated = args.split == nullptr ? 1 : args.split->at(is_listed ? i : 0).integer();
    const int64_t size = is_listed ? stated : std::min(stated, total - first);
    if (size < (is_listed ? 0 : 1) || size > total - first) break;
    part.offset = first * part.strides[axis];
    part.shape[axis] = size;
    SKIFF_ASSIGN_OR_RETURN(DenseTensor member, NewMember(context, args.x.dtype(), part.shape));
    if (!member.empty()) SKIFF_RETURN_IF_ERROR(CopyView(context, args.x, part, member));
    Shape shape = part.shape;
    if (args.split == nullptr && !args.keepdims) shape.erase(shape.begin() + axis);
    list->emplace_back(std::move(member)).set_shape(shape);
    first += size;
  }
  if (first != total || (is_listed && std::ssize(*list) != args.split->size())) {
    return InvalidArgument("the sizes of the parts do not add up to ", total);
  }
  return SetArray(context, list, args.out);
}

absl::Status StackArrayCpu(CpuContext& context, const StackArrayArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<TensorView> parts,
                         PartsOf(context, args.array, args.out.dtype()));
  Shape shape = parts.empty() ? Shape(args.empty.begin(), args.empty.end()) : parts[0].shape();
  if (args.member_rank >= 0 && args.member_rank != std::ssize(shape)) {
    return InvalidArgument("the members must have rank ", args.member_rank);
  }
  if (!parts.empty())
    return Join(context, StackArgs{parts, args.axis, args.out}, StackShape, StackCpu);
  SKIFF_ASSIGN_OR_RETURN(const int axis,
                         CheckedAxis(args.axis, static_cast<int>(shape.size()) + 1));
  shape.insert(shape.begin() + axis, 0);
  return context.Allocate(args.out, shape);
}

absl::Status ArrayToTensorCpu(CpuContext& context, const ArrayToTensorArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<TensorView> parts,
                         PartsOf(context, args.array, args.out.dtype()));
  if (parts.empty()) return InvalidArgument("the array is empty");
  SKIFF_RETURN_IF_ERROR(
      args.use_stack
          ? Join(context, StackArgs{parts, args.axis, args.out}, StackShape, StackCpu)
          : Join(context, ConcatArgs{parts, args.axis, args.out}, ConcatShape, ConcatCpu));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out_index, {std::ssize(parts)}));
  std::ranges::transform(parts, args.out_index.data<int32_t>(), [&](const TensorView& part) {
    const int axis = WrappedAxis(args.axis, part.rank());
    return static_cast<int32_t>(axis < part.rank() ? part.dim(axis) : 1);
  });
  return absl::OkStatus();
}

}  // namespace skiff
