#include "core/ops/shapes/indexing.h"

#include "core/backends/cuda/launch.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

absl::StatusOr<cuda::Indices> IndicesIn(CudaContext& context, const TensorView& index, bool wrap) {
  SKIFF_ASSIGN_OR_RETURN(const cuda::IndexWatch watch, context.WatchIndices());
  return cuda::Indices{index.bytes(), index.dtype() == DataType::kInt64, wrap, watch};
}

absl::Status Gather(CudaContext& context, const TensorView& x, int64_t axis,
                    const TensorView& index, bool wrap, int64_t padding,
                    const MutableTensorView& out) {
  const AxisSplit split = SplitAtAxis(x.shape(), axis);
  SKIFF_ASSIGN_OR_RETURN(const cuda::Indices indices, IndicesIn(context, index, wrap));
  Launch(context, out.size(),
         cuda::Gather{split.size, split.inner, indices, index.size(), padding, MoveOf(x, out)});
  return absl::OkStatus();
}

// For an op that changes a part of `x`, and may do so in place.
void StartFrom(CudaContext& context, const TensorView& x, const MutableTensorView& out) {
  if (x.bytes() != out.bytes()) CopyView(context.stream(), x, StridedView(x), out);
}

}  // namespace

absl::Status GatherCuda(CudaContext& context, const GatherArgs& args) {
  return Gather(context, args.x, args.axis, args.index, /*wrap=*/true, -1, args.out);
}

absl::Status EmbeddingCuda(CudaContext& context, const EmbeddingArgs& args) {
  return Gather(context, args.weight, 0, args.x, /*wrap=*/false, args.padding_idx, args.out);
}

absl::Status GatherNdCuda(CudaContext& context, const GatherNdArgs& args) {
  const IntList shape = args.x.shape();
  const auto depth = static_cast<int>(args.index.dim(-1));
  SKIFF_ASSIGN_OR_RETURN(const cuda::Indices indices,
                         IndicesIn(context, args.index, /*wrap=*/true));
  cuda::GatherAtCoordinates gather{
      depth, {}, ElementCount(shape.subspan(depth)), indices, MoveOf(args.x, args.out)};
  std::ranges::copy(shape, gather.sizes);
  Launch(context, args.out.size(), gather);
  return absl::OkStatus();
}

absl::Status TakeAlongAxisCuda(CudaContext& context, const TakeAlongAxisArgs& args) {
  const int axis = WrappedAxis(args.axis, args.index.rank());
  Shape strides = RowMajorStrides(args.x.shape());
  const int64_t stride = std::exchange(strides[axis], 0);
  SKIFF_ASSIGN_OR_RETURN(const cuda::Indices indices,
                         IndicesIn(context, args.index, /*wrap=*/true));
  Launch(context, args.out.size(),
         cuda::TakeAlongAxis{WalkOf<1>(args.index.shape(), {strides}), args.x.dim(axis), stride,
                             indices, MoveOf(args.x, args.out)});
  return absl::OkStatus();
}

absl::Status PutAlongAxisCuda(CudaContext& context, const PutAlongAxisArgs& args) {
  StartFrom(context, args.x, args.out);
  if (args.index.empty()) return absl::OkStatus();
  const int axis = WrappedAxis(args.axis, args.index.rank());
  const Shape strides[] = {RowMajorStrides(args.out.shape()), RowMajorStrides(args.index.shape()),
                           RowMajorStrides(args.values.shape())};
  Shape lines = args.index.shape();
  const int64_t count = std::exchange(lines[axis], 1);
  SKIFF_ASSIGN_OR_RETURN(const cuda::Indices indices,
                         IndicesIn(context, args.index, /*wrap=*/true));
  SKIFF_ASSIGN_OR_RETURN(int64_t* hits, context.Scratch<int64_t>(args.out.size()));
  VisitAmong<float, int32_t, int64_t>(args.x.dtype(), [&]<class T> {
    Launch(context, ElementCount(lines),
           cuda::PutAlongAxis<T>{.others = WalkOf<3>(lines, strides),
                                 .strides = {strides[0][axis], strides[1][axis], strides[2][axis]},
                                 .size = args.x.dim(axis),
                                 .count = count,
                                 .indices = indices,
                                 .values = args.values.data<T>(),
                                 .reduction = args.reduce,
                                 .include_self = args.include_self,
                                 .hits = hits,
                                 .out = args.out.data<T>()});
  });
  return absl::OkStatus();
}

absl::Status OneHotCuda(CudaContext& context, const OneHotArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const cuda::Indices indices, IndicesIn(context, args.x, /*wrap=*/false));
  Launch(context, args.out.size(), cuda::OneHot{indices, args.num_classes, args.out.data<float>()});
  return absl::OkStatus();
}

absl::Status SetValueCuda(CudaContext& context, const SetValueArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const StridedView to, TargetOf(args));
  StartFrom(context, args.x, args.out);
  if (ElementCount(to.shape) == 0) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(const StridedView from, ValuesFor(args.values, to.shape));
  CopyStrided(context.stream(), args.values, from, args.out, to);
  return absl::OkStatus();
}

}  // namespace skiff
