#include "core/graph/graph_environment.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/builtins.h"
#include "core/ops/registry.h"

namespace skiff {

void GraphEnvironment::DefineArguments(const OpSpec& op, const Arguments& arguments) {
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
  if (IndexOf<BuiltIn>(kBuiltIns, function) != kAbsent) return CallBuiltIn(function, operands);
  const OpSpec* op = emit_ ? FindOp(function) : nullptr;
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

absl::StatusOr<Argument> GraphEnvironment::CallBuiltIn(
    std::string_view function, const std::vector<CallOperand>& operands) const {
  if (operands.empty()) return InvalidArgument(function, " is for spellings alone");
  const Argument& subject = operands[0].value;
  if (function == "len") {
    if (const auto length = LengthOf(subject)) return *length;
    return InvalidArgument(Printable(ToString(subject)), " is not a list");
  }
  if (function == "least") {
    const auto* numbers = std::get_if<Ints>(&subject);
    return numbers == nullptr || numbers->empty()
               ? 0
               : std::min<int64_t>(std::ranges::min(*numbers), 0);
  }
  if (const auto* given = std::get_if<Strings>(&subject);
      given != nullptr && function == "as_float16") {
    Strings names = *given;
    for (std::string& name : names) {
      if (const auto dtype = DataTypeNamed(name); dtype && IsFloat(*dtype))
        name = NameOf(DataType::kFloat16);
    }
    return names;
  }
  if (const auto* order = std::get_if<Ints>(&subject);
      order != nullptr && function == "inverse_order") {
    Ints inverse(order->size());
    for (int64_t i = 0; i < std::ssize(inverse); ++i) {
      SKIFF_ASSIGN_OR_RETURN(const int axis,
                             CheckedAxis((*order)[i], static_cast<int>(inverse.size())));
      inverse[axis] = i;
    }
    return inverse;
  }
  const auto* ids = std::get_if<ValueList>(&subject);
  const Value* value = ids != nullptr && !ids->empty() ? &graph_.values[ids->front()] : nullptr;
  if (function == "is_constant") {
    return ids == nullptr || std::ranges::all_of(*ids, std::bind_front(&Graph::constant, &graph_));
  }
  if (value == nullptr) return InvalidArgument(function, " needs a tensor");
  if (function == "has_rank") return value->rank != kUnknownRank;
  if (function == "dtype") return value->dtype;
  if (function == "rank" && value->rank != kUnknownRank) return int64_t{value->rank};
  if (function == "dim" && value->constant && value->rank > 0) {
    const int64_t axis = AsNumber(operands[1].value).value_or(0).integer();
    SKIFF_ASSIGN_OR_RETURN(const int checked, CheckedAxis(axis, value->rank));
    return value->constant->dim(checked);
  }
  return Unimplemented("this needs a tensor's ", function, " at load, and it is not known");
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
