#include "core/device/cpu_context.h"
#include "generated/args/sequence.h"

namespace skiff {
namespace {

template <class T>
absl::Status TraceBack(const GatherTreeArgs& args, int64_t sample, int64_t last_beam) {
  const int64_t beams = args.ids.dim(2);
  int64_t beam = last_beam;
  for (int64_t step = args.ids.dim(0) - 1; step >= 0; --step) {
    if (beam < 0 || beam >= beams) {
      return InvalidArgument("parent ", beam, " at step ", step + 1, " is not from 0 to ",
                             beams - 1);
    }
    const int64_t row = (step * args.ids.dim(1) + sample) * beams;
    args.out.data<T>()[row + last_beam] = args.ids.data<T>()[row + beam];
    beam = args.parents.data<T>()[row + beam];
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status GatherTreeCpu(CpuContext& /*context*/, const GatherTreeArgs& args) {
  const auto trace_back =
      VisitAmong<int32_t, int64_t>(args.ids.dtype(), []<class T>() { return &TraceBack<T>; });
  for (int64_t sample = 0; sample < args.ids.dim(1); ++sample) {
    for (int64_t beam = 0; beam < args.ids.dim(2); ++beam) {
      SKIFF_RETURN_IF_ERROR(trace_back(args, sample, beam));
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
