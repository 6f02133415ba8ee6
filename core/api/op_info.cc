#include "skiff/op_info.h"

#include "core/api/op_functions.h"
#include "core/backends/backends.h"
#include "core/ops/derivative.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

std::vector<ParameterInfo> InfosOf(absl::Span<const OperandSpec> operands) {
  std::vector<ParameterInfo> infos;
  for (const OperandSpec& operand : operands) {
    infos.push_back({std::string(operand.name), TypeText(operand), "", std::string(operand.doc)});
  }
  return infos;
}

std::vector<ParameterInfo> InfosOf(absl::Span<const AttrSpec> attrs) {
  std::vector<ParameterInfo> infos;
  for (const AttrSpec& attr : attrs) {
    infos.push_back({std::string(attr.name), TypeText(attr), std::string(attr.default_value),
                     std::string(attr.doc)});
  }
  return infos;
}

OpInfo InfoOf(const OpSpec& op) {
  return {.name = std::string(op.name),
          .family = std::string(op.family),
          .summary = std::string(op.summary),
          .description = std::string(op.description),
          .inputs = InfosOf(op.inputs),
          .attributes = InfosOf(op.attrs),
          .outputs = InfosOf(op.outputs),
          .pdmodel_names = SpellingNames(op, Format::kPdmodel),
          .pir_names = SpellingNames(op, Format::kPir),
          .devices = DevicesOf(op.name),
          .gradient = std::string(GradientNote(op)),
          .onnx_names = OnnxNames(op)};
}

}  // namespace

std::vector<OpInfo> ListOps() {
  std::vector<OpInfo> infos;
  for (const OpSpec* op : AllOps()) {
    if (!op->internal) infos.push_back(InfoOf(*op));
  }
  return infos;
}

OpInfo DescribeOp(std::string_view name) { return InfoOf(PublicOp(name)); }

std::string OpDefText(std::string_view name) {
  const OpSpec* op = FindOp(name);
  if (op == nullptr) op = &PublicOp(name);  // Throws, and says what may have been meant.
  return std::string(DefinitionOf(*op));
}

}  // namespace skiff
