#include "core/backends/cpu/movement/copy_view.h"
#include "generated/args/reduction.h"

namespace skiff {

absl::Status ReduceAsCpu(CpuContext& context, const ReduceAsArgs& args) {
  Shape axes;
  for (int axis = 0, own = args.out.rank() - args.x.rank(); axis < args.x.rank(); ++axis, ++own) {
    if (args.x.dim(axis) != (own < 0 ? 1 : args.out.dim(own))) axes.push_back(axis);
  }
  if (!axes.empty())
    return SumCpu(context, {args.x, axes, /*keepdim=*/true, args.x.dtype(), args.out});
  CopyAll(context, args.x, args.out);
  return absl::OkStatus();
}

}  // namespace skiff
