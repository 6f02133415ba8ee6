#include "core/backends/cuda/lines.h"

#include "core/ops/shapes/reduction.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

using cuda::Combination;

template <class T>
absl::Status Sweep(CudaContext& context, const ReductionSweeps& sweeps, cuda::Reduction<T> whole) {
  for (const AxisSplit& sweep : sweeps) {
    cuda::Reduction<T> step = whole;
    if (&sweep != &sweeps.back()) {
      step.divisor = 1;
      SKIFF_ASSIGN_OR_RETURN(step.out, context.Scratch<T>(sweep.outer * sweep.inner));
    }
    SKIFF_RETURN_IF_ERROR(ReduceLines(context, sweep, step));
    whole.x = step.out;
  }
  return absl::OkStatus();
}

absl::Status Reduce(CudaContext& context, const TensorView& x, IntList axes, Combination how,
                    const MutableTensorView& out, int64_t divisor = 1) {
  SKIFF_ASSIGN_OR_RETURN(ReductionSweeps sweeps, SweepsToReduce(x.shape(), axes));
  if (sweeps.empty()) sweeps.push_back({.outer = x.size()});
  if (x.dtype() == DataType::kFloat32) {
    return Sweep<float>(context, sweeps,
                        {{how}, static_cast<float>(divisor), x.data<float>(), out.data<float>()});
  }
  SKIFF_ASSIGN_OR_RETURN(const int64_t* wide, AsInt64(context, x));
  SKIFF_ASSIGN_OR_RETURN(int64_t* results, context.Scratch<int64_t>(out.size()));
  SKIFF_RETURN_IF_ERROR(Sweep<int64_t>(context, sweeps, {{how}, 1, wide, results}));
  Launch(context, out.size(), cuda::Cast{results, DataType::kInt64, out.bytes(), out.dtype()});
  return absl::OkStatus();
}

absl::Status TakeExtremes(CudaContext& context, const auto& args, Combination which) {
  if (args.x.empty()) return InvalidArgument("there is no extreme of no elements");
  return Reduce(context, args.x, args.axis, which, args.out);
}

absl::Status Normalise(CudaContext& context, const TensorView& x, int64_t axis, bool is_strict,
                       const MutableTensorView& out) {
  const AxisSplit split = SplitAtAxis(x.shape(), axis);
  Launch(context, split.outer * split.inner,
         cuda::Softmax{LinesOf(split), x.data<float>(), out.data<float>(), is_strict});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<const int64_t*> AsInt64(CudaContext& context, const TensorView& x) {
  if (x.dtype() == DataType::kInt64) return x.data<int64_t>();
  SKIFF_ASSIGN_OR_RETURN(int64_t* wide, context.Scratch<int64_t>(x.size()));
  Launch(context, x.size(), cuda::Cast{x.bytes(), x.dtype(), wide, DataType::kInt64});
  return wide;
}

absl::Status SumCuda(CudaContext& context, const SumArgs& args) {
  return Reduce(context, args.x, args.axis, Combination::kSum, args.out);
}

absl::Status MeanCuda(CudaContext& context, const MeanArgs& args) {
  return Reduce(context, args.x, args.axis, Combination::kSum, args.out,
                args.x.size() / args.out.size());
}

absl::Status ProdCuda(CudaContext& context, const ProdArgs& args) {
  return Reduce(context, args.x, args.axis, Combination::kProduct, args.out);
}

absl::Status AllCuda(CudaContext& context, const AllArgs& args) {
  return Reduce(context, args.x, args.axis, Combination::kProduct, args.out);
}

absl::Status AnyCuda(CudaContext& context, const AnyArgs& args) {
  return Reduce(context, args.x, args.axis, Combination::kSum, args.out);
}

absl::Status MaxCuda(CudaContext& context, const MaxArgs& args) {
  return TakeExtremes(context, args, Combination::kLargest);
}

absl::Status MinCuda(CudaContext& context, const MinArgs& args) {
  return TakeExtremes(context, args, Combination::kSmallest);
}

absl::Status CumsumCuda(CudaContext& context, const CumsumArgs& args) {
  const AxisSplit split = SplitAtAxis(args.out.shape(), args.flatten ? 0 : args.axis);
  VisitAmong<float, int32_t, int64_t>(args.x.dtype(), [&]<class T> {
    Launch(context, split.outer * split.inner,
           cuda::RunningSum<T>{LinesOf(split), args.exclusive, args.reverse, args.x.data<T>(),
                               args.out.data<T>()});
  });
  return absl::OkStatus();
}

absl::Status SoftmaxCuda(CudaContext& context, const SoftmaxArgs& args) {
  return Normalise(context, args.x, args.axis, /*is_strict=*/false, args.out);
}

absl::Status SoftmaxStrictCuda(CudaContext& context, const SoftmaxStrictArgs& args) {
  return Normalise(context, args.x, args.axis, /*is_strict=*/true, args.out);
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
