#include "core/backends/cuda/lines.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

absl::Status FindExtremes(CudaContext& context, const auto& args, cuda::Combination which) {
  const TensorView& x = args.x;
  const MutableTensorView& out = args.out;
  const AxisSplit split = args.flatten || x.rank() == 0 ? AxisSplit{.size = x.size()}
                                                        : SplitAtAxis(x.shape(), args.axis);
  const auto find = [&]<class T>(const T* elements) {
    Launch(context, out.size(),
           cuda::FindExtreme<T>{
               LinesOf(split), {which}, elements, out.bytes(), out.dtype() == DataType::kInt64});
    return absl::OkStatus();
  };
  if (x.dtype() == DataType::kFloat32) return find(x.data<float>());
  SKIFF_ASSIGN_OR_RETURN(const int64_t* wide, AsInt64(context, x));
  return find(wide);
}

// Takes the first `taken` of each line's sorted order.
absl::Status TakeFirst(CudaContext& context, const TensorView& x, int64_t axis, bool descending,
                       int64_t taken, const MutableTensorView& out,
                       const MutableTensorView& indices) {
  const AxisSplit split = SplitAtAxis(x.shape(), axis);
  SKIFF_ASSIGN_OR_RETURN(auto* from, context.Scratch<cuda::SortEntry>(x.size()));
  SKIFF_ASSIGN_OR_RETURN(auto* to, context.Scratch<cuda::SortEntry>(x.size()));
  Launch(context, x.size(),
         cuda::StartSort{LinesOf(split), split.size, x.bytes(), x.dtype(), descending, from});
  for (int64_t run = 1; run < split.size; run *= 2, std::swap(from, to))
    Launch(context, x.size(), cuda::MergeRuns{split.size, run, from, to});
  Launch(context, out.size(),
         cuda::TakeSorted{LinesOf(split), taken, from, MoveOf(x, out), indices.data<int64_t>()});
  return absl::OkStatus();
}

}  // namespace

absl::Status ArgmaxCuda(CudaContext& context, const ArgmaxArgs& args) {
  return FindExtremes(context, args, cuda::Combination::kLargest);
}

absl::Status ArgminCuda(CudaContext& context, const ArgminArgs& args) {
  return FindExtremes(context, args, cuda::Combination::kSmallest);
}

absl::Status ArgsortCuda(CudaContext& context, const ArgsortArgs& args) {
  return TakeFirst(context, args.x, args.axis, args.descending,
                   SplitAtAxis(args.x.shape(), args.axis).size, args.out, args.indices);
}

absl::Status TopkCuda(CudaContext& context, const TopkArgs& args) {
  return TakeFirst(context, args.x, args.axis, args.largest, args.k, args.out, args.indices);
}

}  // namespace skiff
