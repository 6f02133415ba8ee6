#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"
#include "skiff/inspect.h"
#include "tools/cli/commands.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

Json ToJson(const std::vector<TensorInfo>& infos) {
  Json list = Json::array();
  for (const TensorInfo& info : infos) {
    list.push_back({{"name", info.name}, {"dtype", NameOf(info.dtype)}, {"shape", info.shape}});
  }
  return list;
}

std::vector<std::string> UnsupportedOps(const ModelSummary& summary) {
  std::vector<std::string> names;
  for (const OpUse& op : summary.ops) {
    if (op.schema.empty()) names.push_back(op.name);
  }
  return names;
}

Json ToJson(const ModelSummary& summary) {
  Json ops = Json::array();
  for (const OpUse& op : summary.ops) {
    ops.push_back({{"name", op.name},
                   {"count", op.count},
                   {"schema", op.schema.empty() ? Json() : Json(op.schema)},
                   {"devices", op.devices}});
  }
  return {{"format", summary.format},
          {"inputs", ToJson(summary.inputs)},
          {"outputs", ToJson(summary.outputs)},
          {"weights", ToJson(summary.weights)},
          {"ops", ops},
          {"unsupported_ops", UnsupportedOps(summary)}};
}

void PrintTensors(std::string_view title, const std::vector<TensorInfo>& infos) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(infos.size());
  for (const TensorInfo& info : infos)
    rows.push_back({info.name, TypeText(info.dtype, info.shape)});
  std::cout << title << ":\n";
  PrintTable(rows);
}

void PrintWeights(const std::vector<TensorInfo>& weights) {
  // In doubles, since the sizes are the file's word and may be anything.
  double parameters = 0;
  double bytes = 0;
  for (const TensorInfo& weight : weights) {
    double count = 1;
    for (const int64_t size : weight.shape)
      count *= static_cast<double>(std::max<int64_t>(size, 0));
    parameters += count;
    bytes += count * static_cast<double>(SizeOf(weight.dtype));
  }
  std::cout << absl::StrFormat("Weights: %d tensors, %.0f parameters, %.2f MB\n", weights.size(),
                               parameters, bytes / 1e6);
}

}  // namespace

void Inspect(const std::string& path, bool json) {
  const ModelSummary summary = skiff::Inspect(path);
  if (json) return PrintJson(ToJson(summary));

  std::cout << "Format: " << summary.format << '\n';
  PrintTensors("Inputs", summary.inputs);
  PrintTensors("Outputs", summary.outputs);
  PrintWeights(summary.weights);
  std::vector<std::vector<std::string>> rows;
  rows.reserve(summary.ops.size());
  for (const OpUse& op : summary.ops) {
    rows.push_back({absl::StrFormat("%4d", op.count), op.name,
                    op.schema.empty()        ? "unsupported"
                    : op.devices.size() == 1 ? "CPU only"
                                             : ""});
  }
  std::cout << "Ops:\n";
  PrintTable(rows);
  const std::vector<std::string> unsupported = UnsupportedOps(summary);
  std::cout << (unsupported.empty() ? "Unsupported ops: none\n" : "Unsupported ops:\n");
  if (!unsupported.empty()) PrintTable({{absl::StrJoin(unsupported, ", ")}});
}

}  // namespace skiff::cli
