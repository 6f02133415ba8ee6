#include <iostream>
#include <optional>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"
#include "skiff/error.h"
#include "skiff/inspect.h"
#include "tools/cli/flags.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

const char* FormatName(const ModelSummary& summary) {
  if (summary.format == ModelFormat::kOnnx) return "onnx";
  return summary.format == ModelFormat::kJson ? "json" : "pdmodel";
}

Json ToJson(const std::vector<TensorInfo>& infos) {
  Json list = Json::array();
  for (const TensorInfo& info : infos) {
    list.push_back({{"name", info.name}, {"dtype", NameOf(info.dtype)}, {"shape", info.shape}});
  }
  return list;
}

Json ToJson(const std::map<std::string, Property>& properties) {
  Json object = Json::object();
  for (const auto& [name, property] : properties) {
    object[name] = std::visit([](const auto& value) { return Json(value); }, property);
  }
  return object;
}

bool IsUnsupported(const OpUse& op) { return op.schema.empty() || !op.refusal.empty(); }

std::string NoteOn(const OpUse& op) {
  if (!op.refusal.empty()) return "unsupported: " + op.refusal;
  return op.schema.empty() ? "unsupported" : op.devices.size() == 1 ? "CPU only" : "";
}

// Nothing but loading a model shows all that can keep it from loading.
std::optional<std::string> LoadError(const ModelFlags& flags) try {
  LoadModel(flags);
  return std::nullopt;
} catch (const Error& error) {
  return error.what();
}

std::vector<std::string> UnsupportedOps(const ModelSummary& summary) {
  std::vector<std::string> names;
  for (const OpUse& op : summary.ops) {
    if (!IsUnsupported(op)) continue;
    names.push_back(op.opset == 0 ? op.name : absl::StrFormat("%s (opset %d)", op.name, op.opset));
  }
  return names;
}

Json ToJson(const ModelSummary& summary, const std::optional<std::string>& load_error) {
  Json ops = Json::array();
  for (const OpUse& op : summary.ops) {
    ops.push_back({{"name", op.name},
                   {"count", op.count},
                   {"schema", op.schema.empty() ? Json() : Json(op.schema)},
                   {"devices", op.devices},
                   {"refusal", op.refusal.empty() ? Json() : Json(op.refusal)}});
    if (op.opset != 0) ops.back()["opset"] = op.opset;
  }
  return {{"format", FormatName(summary)},
          {"function", summary.function},
          {"functions", summary.functions},
          {"properties", ToJson(summary.properties)},
          {"inputs", ToJson(summary.inputs)},
          {"outputs", ToJson(summary.outputs)},
          {"weights", ToJson(summary.weights)},
          {"ops", ops},
          {"unsupported_ops", UnsupportedOps(summary)},
          {"loads", !load_error},
          {"load_error", load_error ? Json(*load_error) : Json()}};
}

void PrintTensors(std::string_view title, const std::vector<TensorInfo>& infos) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(infos.size());
  for (const TensorInfo& info : infos)
    rows.push_back({info.name, TypeText(info.dtype, info.shape)});
  std::cout << title << ":\n";
  PrintTable(rows);
}

// Says nothing of a model that has only `forward`, and no properties.
void PrintFunctionsAndProperties(const ModelSummary& summary) {
  std::vector<std::vector<std::string>> rows;
  if (summary.functions != std::vector<std::string>{"forward"}) {
    for (const std::string& name : summary.functions) {
      rows.push_back({name, name == summary.function ? "described below" : ""});
    }
    std::cout << "Functions:\n";
    PrintTable(rows);
  }
  if (summary.properties.empty()) return;
  rows.clear();
  const Json properties = ToJson(summary.properties);
  for (const auto& [name, value] : properties.items()) {
    rows.push_back(
        {name, value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace)});
  }
  std::cout << "Properties:\n";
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

void Inspect(const ModelFlags& flags, bool json) {
  const ModelSummary summary = skiff::Inspect(flags.path, flags.function);
  const std::optional<std::string> load_error = LoadError(flags);
  if (json) return PrintJson(ToJson(summary, load_error));

  std::cout << "Format: " << FormatName(summary) << '\n';
  PrintFunctionsAndProperties(summary);
  PrintTensors("Inputs", summary.inputs);
  PrintTensors("Outputs", summary.outputs);
  PrintWeights(summary.weights);
  std::vector<std::vector<std::string>> rows;
  rows.reserve(summary.ops.size());
  for (const OpUse& op : summary.ops) {
    rows.push_back({absl::StrFormat("%4d", op.count), op.name, NoteOn(op)});
  }
  std::cout << "Ops:\n";
  PrintTable(rows);
  const std::vector<std::string> unsupported = UnsupportedOps(summary);
  std::cout << (unsupported.empty() ? "Unsupported ops: none\n" : "Unsupported ops:\n");
  if (!unsupported.empty()) PrintTable({{absl::StrJoin(unsupported, ", ")}});
  std::cout << (load_error ? "Loads: no: " + Harmless(*load_error) : "Loads: yes") << '\n';
}

}  // namespace skiff::cli
