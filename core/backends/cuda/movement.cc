#include "core/ops/shapes/movement.h"

#include <cstring>

#include "core/backends/cuda/launch.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

absl::Status CopyAll(CudaContext& context, const TensorView& x,
                     const absl::StatusOr<StridedView>& view, const MutableTensorView& out) {
  if (view.ok()) CopyView(context.stream(), x, *view, out);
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
                CopyStrided(context.stream(), part, all, args.out, band);
              });
  return absl::OkStatus();
}

absl::Status Cut(CudaContext& context, const auto& args) {
  ForEachBand(args.x, args.axis, args.out,
              [&](const MutableTensorView& part, const StridedView& all, const StridedView& band) {
                CopyStrided(context.stream(), args.x, band, part, all);
              });
  return absl::OkStatus();
}

absl::Status Pad(CudaContext& context, const TensorView& x, IntList paddings, PadMode mode,
                 Scalar value, const MutableTensorView& out) {
  cuda::Pad pad{x.rank(), {}, mode, 0, MoveOf(x, out)};
  for (int i = 0; i < x.rank(); ++i) pad.axes[i] = {x.dim(i), paddings[2 * i], out.dim(i)};
  VisitDataType(x.dtype(), [&]<class T> {
    const T border = ConvertElement<T>(value);
    std::memcpy(&pad.border, &border, sizeof(border));
  });
  Launch(context, out.size(), pad);
  return absl::OkStatus();
}

absl::Status KeepDiagonals(CudaContext& context, const TensorView& x, int64_t first, int64_t last,
                           const MutableTensorView& out) {
  Launch(context, out.size(),
         cuda::KeepDiagonals{x.dim(-2), x.dim(-1), first, last, MoveOf(x, out)});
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
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status SliceCuda(CudaContext& context, const SliceArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status StridedSliceCuda(CudaContext& context, const StridedSliceArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status FlipCuda(CudaContext& context, const FlipArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status TileCuda(CudaContext& context, const TileArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status ExpandCuda(CudaContext& context, const ExpandArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status ExpandAsCuda(CudaContext& context, const ExpandAsArgs& args) {
  return CopyAll(context, args.x, ViewOf(args), args.out);
}

absl::Status PadCuda(CudaContext& context, const PadArgs& args) {
  return Pad(context, args.x, args.paddings, args.mode, args.pad_value, args.out);
}

absl::Status Pad3dCuda(CudaContext& context, const Pad3dArgs& args) {
  return Pad(context, args.x, PaddingsOf(args), args.mode, args.pad_value, args.out);
}

absl::Status TrilCuda(CudaContext& context, const TrilArgs& args) {
  return KeepDiagonals(context, args.x, INT64_MIN, args.diagonal, args.out);
}

absl::Status TriuCuda(CudaContext& context, const TriuArgs& args) {
  return KeepDiagonals(context, args.x, args.diagonal, INT64_MAX, args.out);
}

absl::Status CastCuda(CudaContext& context, const CastArgs& args) {
  Launch(context, args.x.size(),
         cuda::Cast{args.x.bytes(), args.x.dtype(), args.out.bytes(), args.dtype});
  return absl::OkStatus();
}

}  // namespace skiff
