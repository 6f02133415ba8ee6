#include <algorithm>

#include "core/device/cpu_context.h"
#include "generated/args/creation.h"

namespace skiff {
namespace {

absl::Status Fill(const MutableTensorView& out, Scalar value) {
  VisitDataType(out.dtype(),
                [&]<class T> { std::fill_n(out.data<T>(), out.size(), ConvertElement<T>(value)); });
  return absl::OkStatus();
}

}  // namespace

absl::Status FullCpu(CpuContext&, const FullArgs& args) { return Fill(args.out, args.value); }

absl::Status FullBatchSizeLikeCpu(CpuContext&, const FullBatchSizeLikeArgs& args) {
  return Fill(args.out, args.value);
}

absl::Status FullIntArrayCpu(CpuContext&, const FullIntArrayArgs& args) {
  VisitAmong<int32_t, int64_t>(args.dtype,
                               [&]<class T> { std::ranges::copy(args.value, args.out.data<T>()); });
  return absl::OkStatus();
}

}  // namespace skiff
