#include "core/ops/shapes/movement.h"
#include "core/backends/cuda/launch.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

void Copy(CudaContext& context, const TensorView& x, const StridedView& from,
          const MutableTensorView& out, const StridedView& to) {
  const int64_t width = x.element_size();
  if (ElementCount(from.shape) == 0) return;
  Launch(
      context, ElementCount(from.shape),
      cuda::CopyStrided{WalkOf<2>(from.shape, {from.strides, to.strides}), static_cast<int>(width),
                        x.bytes() + from.offset * width, out.bytes() + to.offset * width});
}

absl::Status CopyView(CudaContext& context, const TensorView& x,
                      const absl::StatusOr<StridedView>& view, const MutableTensorView& out) {
  if (view.ok()) Copy(context, x, *view, out, StridedView({out.dtype(), view->shape, nullptr}));
  return view.status();
}

// With the axes before `axis` as rows, each part is a band of the whole's columns.
void ForEachBand(const TensorView& whole, int64_t axis, const auto& parts, const auto& copy) {
  const int64_t rows = SplitAtAxis(whole.shape(), axis).outer;
  StridedView band({whole.dtype(), {rows, whole.size() / rows}, nullptr});
  for (const auto& part : parts) {
    band.shape[1] = part.size() / rows;
    copy(part, StridedView({part.dtype(), band.shape, nullptr}), band);
    band.offset += band.shape[1];
  }
}

absl::Status Join(CudaContext& context, const auto& args) {
  ForEachBand(args.out, args.axis, args.x,
              [&](const TensorView& part, const StridedView& all, const StridedView& band) {
                Copy(context, part, all, args.out, band);
              });
  return absl::OkStatus();
}

absl::Status Cut(CudaContext& context, const auto& args) {
  ForEachBand(args.x, args.axis, args.out,
              [&](const MutableTensorView& part, const StridedView& all, const StridedView& band) {
                Copy(context, args.x, band, part, all);
              });
  return absl::OkStatus();
}

absl::Status Gather(CudaContext& context, const TensorView& x, int64_t axis,
                    const TensorView& index, bool wraps, int64_t padding,
                    const MutableTensorView& out) {
  const AxisSplit split = SplitAtAxis(x.shape(), axis);
  SKIFF_ASSIGN_OR_RETURN(IndexFault * fault, context.WatchIndices());
  Launch(context, out.size(),
         cuda::Gather{x.bytes(), static_cast<int>(x.element_size()), split.size, split.inner,
                      index.bytes(), index.dtype() == DataType::kInt64, index.size(), wraps,
                      padding, out.bytes(), fault});
  return absl::OkStatus();
}

absl::Status Fill(CudaContext& context, const auto& args) {
  const MutableTensorView& out = args.out;
  Launch(context, out.size(), cuda::Fill{ConvertElement<float>(args.value), out.data<float>()});
  return absl::OkStatus();
}

}  // namespace

absl::Status ConcatCuda(CudaContext& context, const ConcatArgs& args) {
  return Join(context, args);
}
absl::Status StackCuda(CudaContext& context, const StackArgs& args) { return Join(context, args); }
absl::Status SplitCuda(CudaContext& context, const SplitArgs& args) { return Cut(context, args); }
absl::Status SplitWithNumCuda(CudaContext& context, const SplitWithNumArgs& args) {
  return Cut(context, args);
}
absl::Status UnstackCuda(CudaContext& context, const UnstackArgs& args) {
  return Cut(context, args);
}

absl::Status FullCuda(CudaContext& context, const FullArgs& args) { return Fill(context, args); }
absl::Status FullLikeCuda(CudaContext& context, const FullLikeArgs& args) {
  return Fill(context, args);
}
absl::Status FullBatchSizeLikeCuda(CudaContext& context, const FullBatchSizeLikeArgs& args) {
  return Fill(context, args);
}

absl::Status TransposeCuda(CudaContext& context, const TransposeArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status SliceCuda(CudaContext& context, const SliceArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status StridedSliceCuda(CudaContext& context, const StridedSliceArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status FlipCuda(CudaContext& context, const FlipArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status TileCuda(CudaContext& context, const TileArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status ExpandCuda(CudaContext& context, const ExpandArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status ExpandAsCuda(CudaContext& context, const ExpandAsArgs& args) {
  return CopyView(context, args.x, ViewOf(args), args.out);
}

absl::Status GatherCuda(CudaContext& context, const GatherArgs& args) {
  return Gather(context, args.x, args.axis, args.index, /*wraps=*/true, -1, args.out);
}

absl::Status EmbeddingCuda(CudaContext& context, const EmbeddingArgs& args) {
  return Gather(context, args.weight, 0, args.x, /*wraps=*/false, args.padding_idx, args.out);
}

absl::Status CastCuda(CudaContext& context, const CastArgs& args) {
  Launch(context, args.x.size(),
         cuda::Cast{args.x.bytes(), args.x.dtype(), args.out.bytes(), args.dtype});
  return absl::OkStatus();
}

}  // namespace skiff
