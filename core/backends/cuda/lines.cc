#include "core/backends/cuda/launch.h"
#include "core/ops/shapes/reduction.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

using cuda::Combiner;

absl::Status Reduce(CudaContext& context, const auto& args, Combiner::Kind how,
                    int64_t divisor = 1) {
  const TensorView& x = args.x;
  const MutableTensorView& out = args.out;
  if (x.empty() && how >= Combiner::kLargest)
    return InvalidArgument("there is no extreme of no elements");
  SKIFF_ASSIGN_OR_RETURN(ReductionSweeps sweeps, SweepsToReduce(x.shape(), args.axis));
  if (sweeps.empty()) sweeps.push_back({.outer = x.size()});
  const auto* from = x.data<float>();
  for (const AxisSplit& sweep : sweeps) {
    const bool is_last = &sweep == &sweeps.back();
    const int64_t count = sweep.outer * sweep.inner;
    SKIFF_ASSIGN_OR_RETURN(float* to, is_last ? out.data<float>() : context.Scratch<float>(count));
    Launch(
        context, count,
        cuda::Reduce{
            {sweep.size, sweep.inner}, {how}, static_cast<float>(is_last ? divisor : 1), from, to});
    from = to;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SumCuda(CudaContext& context, const SumArgs& args) {
  return Reduce(context, args, Combiner::kSum);
}

absl::Status MeanCuda(CudaContext& context, const MeanArgs& args) {
  return Reduce(context, args, Combiner::kSum, args.x.size() / args.out.size());
}

absl::Status ProdCuda(CudaContext& context, const ProdArgs& args) {
  return Reduce(context, args, Combiner::kProduct);
}

absl::Status MaxCuda(CudaContext& context, const MaxArgs& args) {
  return Reduce(context, args, Combiner::kLargest);
}

absl::Status MinCuda(CudaContext& context, const MinArgs& args) {
  return Reduce(context, args, Combiner::kSmallest);
}

absl::Status SoftmaxCuda(CudaContext& context, const SoftmaxArgs& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.axis);
  Launch(context, split.outer * split.inner,
         cuda::Softmax{{split.size, split.inner}, args.x.data<float>(), args.out.data<float>()});
  return absl::OkStatus();
}

absl::Status LayerNormCuda(CudaContext& context, const LayerNormArgs& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.begin_norm_axis);
  Launch(context, split.outer,
         cuda::LayerNorm{{split.size * split.inner, 1},
                         args.x.data<float>(),
                         OptionalFloats(args.scale),
                         OptionalFloats(args.bias),
                         static_cast<float>(args.epsilon),
                         args.out.data<float>()});
  return absl::OkStatus();
}

}  // namespace skiff
