// Element-wise work that no formula expresses.
#include <algorithm>

#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "generated/args/logic.h"
#include "generated/args/math.h"

namespace skiff {

absl::Status AddNCpu(CpuContext& context, const AddNArgs& args) {
  if (args.x.size() == 1) CopyAll(context, args.x[0], args.out);
  const Row add = FindRow(kAddOp, args.out.dtype());
  for (size_t i = 1; i < args.x.size(); ++i) {
    const TensorView operands[] = {i == 1 ? args.x[0] : args.out, args.x[i]};
    SKIFF_RETURN_IF_ERROR(ApplyRow(context, add, operands, nullptr, args.out));
  }
  return absl::OkStatus();
}

absl::Status EqualAllCpu(CpuContext&, const EqualAllArgs& args) {
  *args.out.data<bool>() =
      args.x.shape() == args.y.shape() && VisitDataType(args.x.dtype(), [&]<class T> {
        return std::equal(
            args.x.data<T>(), args.x.data<T>() + args.x.size(), args.y.data<T>(),
            [](T a, T b) { return static_cast<Computed<T>>(a) == static_cast<Computed<T>>(b); });
      });
  return absl::OkStatus();
}

}  // namespace skiff
