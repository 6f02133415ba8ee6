#include "core/graph/graph_environment.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/graph/call_builtin.h"
#include "core/ops/builtins.h"
#include "core/ops/registry.h"

namespace skiff {

void GraphEnvironment::DefineArguments(const OpSpec& op, const Arguments& arguments) {
  SpeakFor(op);
  auto argument = arguments.begin();
  for (const OperandSpec& input : op.inputs) Define(input.name, *argument++);
  for (const AttrSpec& attr : op.attrs) Define(attr.name, *argument++);
}

absl::StatusOr<Argument> GraphEnvironment::Lookup(std::string_view name) {
  for (auto entry = names_.rbegin(); entry != names_.rend(); ++entry) {
    if (entry->first == name) return entry->second;
  }
  return Environment::Lookup(name);
}

absl::StatusOr<Argument> GraphEnvironment::Call(std::string_view function,
                                                std::vector<CallOperand> operands) {
  const OpSpec* op = !emit_               ? nullptr
                     : author_ != nullptr ? FindCallee(*author_, function)
                                          : FindBuiltInOp(function);
  if (op == nullptr && IndexOf<BuiltIn>(kBuiltIns, function) != kAbsent) {
    return CallBuiltIn(graph_, function, operands);
  }
  if (op == nullptr) return Environment::Call(function, {});

  // opgen has checked the keywords and the number of operands.
  Arguments arguments(op->inputs.size() + op->attrs.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    const std::string_view keyword = operands[i].keyword;
    arguments.at(keyword.empty() ? i : ArgumentIndex(*op, keyword)) = std::move(operands[i].value);
  }
  SKIFF_ASSIGN_OR_RETURN(const Results results, emit_(*op, std::move(arguments)));
  ValueList all;
  for (const ValueList& result : results) all.insert(all.end(), result.begin(), result.end());
  return all;
}

absl::StatusOr<Argument> GraphEnvironment::TensorList(std::vector<Argument> members) {
  ValueList list;
  for (const Argument& member : members) {
    if (const auto* ids = std::get_if<ValueList>(&member)) {
      list.insert(list.end(), ids->begin(), ids->end());
      continue;
    }
    const std::optional<Scalar> number = AsNumber(member);
    if (!number) return InvalidArgument(Printable(ToString(member)), " cannot be a tensor");
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor,
                           number->is_integer() ? DenseTensor::Vector<int64_t>({number->integer()})
                                                : DenseTensor::Vector<double>({number->real()}));
    list.push_back(graph_.AddConstant(std::move(tensor)));
  }
  return list;
}

}  // namespace skiff
