#include <iostream>

#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"
#include "skiff/op_info.h"
#include "tools/cli/commands.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

Json ToJson(const std::vector<ParameterInfo>& parameters) {
  Json list = Json::array();
  for (const ParameterInfo& parameter : parameters) {
    list.push_back({{"name", parameter.name}, {"type", parameter.type}, {"doc", parameter.doc}});
    if (!parameter.default_value.empty()) list.back()["default"] = parameter.default_value;
  }
  return list;
}

Json ToJson(const OpInfo& op) {
  return {{"name", op.name},
          {"family", op.family},
          {"summary", op.summary},
          {"description", op.description},
          {"inputs", ToJson(op.inputs)},
          {"attributes", ToJson(op.attributes)},
          {"outputs", ToJson(op.outputs)},
          {"pdmodel_names", op.pdmodel_names},
          {"pir_names", op.pir_names},
          {"onnx_names", op.onnx_names},
          {"devices", op.devices},
          {"gradient", op.gradient}};
}

void PrintParameters(std::string_view title, const std::vector<ParameterInfo>& parameters) {
  if (parameters.empty()) return;
  std::vector<std::vector<std::string>> rows;
  for (const ParameterInfo& parameter : parameters) {
    const std::string& fallback = parameter.default_value;
    rows.push_back(
        {parameter.name, parameter.type + (fallback.empty() ? "" : "; by default " + fallback)});
    if (!parameter.doc.empty()) rows.push_back({"", parameter.doc});
  }
  std::cout << '\n' << title << ":\n";
  PrintTable(rows);
}

void PrintReference(const OpInfo& op) {
  std::cout << op.name << ": " << op.summary << '\n';
  if (!op.description.empty()) std::cout << op.description << '\n';
  PrintParameters("Inputs", op.inputs);
  PrintParameters("Attributes", op.attributes);
  PrintParameters("Outputs", op.outputs);
  const auto names = [](const auto& list) {
    return list.empty() ? "none" : absl::StrJoin(list, ", ");
  };
  std::cout << "\nDevices: " << names(op.devices) << "\nGradient: " << op.gradient << '\n';
  std::cout << "\nNames in model files:\n";
  PrintTable({{".pdmodel", names(op.pdmodel_names)},
              {"PIR", names(op.pir_names)},
              {"ONNX", names(op.onnx_names)}});
}

}  // namespace

void Ops(const std::string& name, bool json) {
  if (!name.empty())
    return json ? PrintJson(ToJson(DescribeOp(name))) : PrintReference(DescribeOp(name));
  Json list = Json::array();
  std::vector<std::vector<std::string>> rows;
  for (const OpInfo& op : ListOps()) {
    list.push_back(ToJson(op));
    rows.push_back({op.name, op.summary});
  }
  json ? PrintJson(list) : PrintTable(rows);
}

void OpSchema(const std::string& name) { std::cout << OpDefText(name); }

}  // namespace skiff::cli
