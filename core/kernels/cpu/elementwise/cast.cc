#include <algorithm>

#include "core/device/cpu_context.h"
#include "generated/args/math.h"

namespace skiff {

absl::Status CastCpu(CpuContext& context, const CastArgs& args) {
  context.ParallelRanges(args.x.size(), 1, [&](int64_t begin, int64_t end, int /*thread*/) {
    VisitDataType(args.x.dtype(), [&]<class From> {
      VisitDataType(args.dtype, [&]<class To> {
        std::transform(args.x.data<From>() + begin, args.x.data<From>() + end,
                       args.out.data<To>() + begin, [](From x) { return ConvertElement<To>(x); });
      });
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
