#include <iostream>

#include "absl/strings/str_format.h"
#include "nlohmann/json.hpp"
#include "skiff/inspect.h"
#include "tools/cli/flags.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

Json ToJson(const std::vector<PlanStep>& steps) {
  Json list = Json::array();
  for (const PlanStep& step : steps) {
    list.push_back({{"depth", step.depth},
                    {"kernel", step.kernel},
                    {"ops", step.ops},
                    {"origin", step.origin},
                    {"channels_last", step.channels_last},
                    {"weight_layout", step.weight_layout},
                    {"weight_bytes", step.weight_bytes},
                    {"device", step.device.ToString()}});
  }
  return list;
}

std::string LayoutText(const PlanStep& step) {
  if (!step.channels_last) return step.weight_layout;
  return step.weight_layout.empty() ? "NHWC" : "NHWC, " + step.weight_layout;
}

}  // namespace

void PrintPlan(const ModelFlags& flags, bool json) {
  const std::vector<PlanStep> steps = PlanOf(LoadModel(flags));
  if (json) return PrintJson({{"steps", ToJson(steps)}});
  std::vector<std::vector<std::string>> rows = {
      {"Step", "Kernel", "Device", "Weight bytes", "Layout", "Ops"}};
  for (const PlanStep& step : steps) {
    rows.push_back({absl::StrFormat("%4d", rows.size() - 1),
                    std::string(2 * static_cast<size_t>(step.depth), ' ') + step.kernel,
                    step.device.ToString(),
                    step.weight_bytes > 0 ? absl::StrFormat("%12d", step.weight_bytes) : "",
                    LayoutText(step), step.ops});
  }
  PrintTable(rows);
}

void PrintGraphAfter(ModelFlags flags, CompileStage stage) {
  flags.options.keep_source = true;
  std::cout << GraphAfter(LoadModel(flags), stage);
}

}  // namespace skiff::cli
