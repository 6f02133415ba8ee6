#include "tools/opgen/formula_code.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/ops/formula.h"
#include "tools/opgen/code.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

std::string CodeOf(const Term& term, const OpSpec& op);

std::string FunctionCode(const Term& term, const OpSpec& op) {
  const FormulaFunction& function = term.function();
  Strings operands;
  for (const Term& operand : term.operands) operands.push_back(CodeOf(operand, op));
  if (!term.is_settled()) {
    return absl::StrCat("M::", function.member, "(", absl::StrJoin(operands, ", "), ")");
  }
  if (function.arity == 1) return absl::StrCat(function.name, operands[0]);
  if (function.arity == 2) {
    return absl::StrCat("(", operands[0], " ", function.name, " ", operands[1], ")");
  }
  return absl::StrCat("(", operands[0], " ? ", operands[1], " : ", operands[2], ")");
}

std::string CodeOf(const Term& term, const OpSpec& op) {
  switch (term.kind) {
    case Term::Kind::kLiteral:
      if (term.type == Term::Type::kSetting) return term.literal.integer() != 0 ? "true" : "false";
      return absl::StrCat("M::Splat(", CppNumber(term.literal), ")");
    case Term::Kind::kInput:
      return CppName(op.inputs[term.index].name);
    case Term::Kind::kAttr:
      return CppName(op.attrs[term.index].name);
    case Term::Kind::kEnumTest: {
      const AttrSpec& attr = op.attrs[term.index];
      const auto* value =
          std::ranges::find(attr.allowed, term.literal.integer(), &Enumerator::index);
      return absl::StrCat("(", CppName(attr.name), " == ", attr.enum_name, "::k",
                          CamelCase(value->name), ")");
    }
    case Term::Kind::kFunction:
      break;
  }
  return FunctionCode(term, op);
}

bool HasVectorForm(const Term& term) {
  return (term.kind != Term::Kind::kFunction || term.function().kind < FunctionKind::kScalar) &&
         std::ranges::all_of(term.operands, HasVectorForm);
}

}  // namespace

std::string FormulaCode(const OpSpec& op) { return CodeOf(CheckFormula(op).value(), op); }

bool Vectorizes(const OpSpec& op) {
  return op.outputs[0].type_var != kAbsent && FormulaDataTypes(op).contains(DataType::kFloat32) &&
         std::ranges::count(op.inputs, kAbsent, &OperandSpec::type_var) == 0 &&
         HasVectorForm(CheckFormula(op).value());
}

}  // namespace skiff::opgen
