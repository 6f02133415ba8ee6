#include <algorithm>

#include "core/device/cpu_context.h"
#include "generated/args/logic.h"

namespace skiff {

absl::Status AssertCpu(CpuContext& /*context*/, const AssertArgs& args) {
  const bool* condition = args.condition.data<bool>();
  if (std::count(condition, condition + args.condition.size(), false) > 0) {
    return InvalidArgument("the model's assertion does not hold");
  }
  std::fill_n(args.out.data<bool>(), args.out.size(), true);
  return absl::OkStatus();
}

}  // namespace skiff
