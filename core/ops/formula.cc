#include "core/ops/formula.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/expression.h"

namespace skiff {
namespace {

using enum Term::Type;
using enum Term::Kind;

class Checker {
 public:
  explicit Checker(const OpSpec& op) : op_(op) {}

  absl::StatusOr<Term> Check(const Expression& expression) const {
    if (expression.kind == Expression::Kind::kLiteral) return Literal(expression.literal);
    if (expression.kind == Expression::Kind::kName) return Name(expression.name);
    if (expression.kind == Expression::Kind::kList) return InvalidArgument("a list is no number");
    if (const int attr = ComparedEnum(expression); attr != kAbsent) {
      return EnumTest(expression, attr);
    }
    std::vector<Term> operands;
    for (const Expression& operand : expression.operands) {
      if (!operand.keyword.empty()) return InvalidArgument("a formula's operands have no names");
      SKIFF_ASSIGN_OR_RETURN(operands.emplace_back(), Check(operand));
    }
    return Apply(expression.name, std::move(operands));
  }

 private:
  static absl::StatusOr<Term> Literal(const Argument& literal) {
    if (!AsNumber(literal)) return InvalidArgument(Printable(ToString(literal)), " is no number");
    return Term{std::holds_alternative<bool>(literal) ? kSetting : kNumber, kLiteral, kAbsent,
                *AsNumber(literal)};
  }

  absl::StatusOr<Term> Name(const std::string& name) const {
    if (const int input = IndexOf(op_.inputs, name); input != kAbsent) {
      return Term{op_.inputs[input].type_var == kAbsent ? kMask : kNumber, kInput, input};
    }
    const int attr = IndexOf(op_.attrs, name);
    if (attr == kAbsent) return InvalidArgument("unknown name ", Quoted(name));
    const AttrKind kind = op_.attrs[attr].kind;
    if (kind > AttrKind::kScalar) return InvalidArgument("attribute '", name, "' is no number");
    return Term{kind == AttrKind::kBool ? kSetting : kNumber, kAttr, attr};
  }

  int ComparedEnum(const Expression& expression) const {
    if (!expression.Is("==", 2) && !expression.Is("!=", 2)) return kAbsent;
    const int attr = IndexOf(op_.attrs, expression.operands[0].name);
    return attr != kAbsent && op_.attrs[attr].kind == AttrKind::kEnum ? attr : kAbsent;
  }

  absl::StatusOr<Term> EnumTest(const Expression& test, int index) const {
    const AttrSpec& attr = op_.attrs[index];
    const int value = IndexOf(attr.allowed, AsText(test.operands[1].literal).value_or(""));
    if (value == kAbsent) {
      return InvalidArgument("'", attr.name, "' can be compared with ", TypeText(attr));
    }
    const Term equal{kSetting, kEnumTest, index, attr.allowed[value].index};
    return test.name == "==" ? equal : Apply("!", {equal});
  }

  absl::StatusOr<Term> Apply(const std::string& name, std::vector<Term> operands) const {
    const auto* function = std::ranges::find_if(kFormulaFunctions, [&](const FormulaFunction& f) {
      return f.name == name && f.arity == operands.size();
    });
    if (function == std::end(kFormulaFunctions)) {
      return InvalidArgument("there is no ", Quoted(name), " with ",
                             Counted(operands.size(), "operand"));
    }
    SKIFF_ASSIGN_OR_RETURN(const Term::Type type, ResultOf(*function, operands));
    return Term{
        type, kFunction, static_cast<int>(function - kFormulaFunctions), {}, std::move(operands)};
  }

  absl::StatusOr<Term::Type> ResultOf(const FormulaFunction& function,
                                      absl::Span<const Term> operands) const {
    const auto all_are = [&](Term::Type type, size_t first = 0) {
      return std::ranges::all_of(operands.subspan(first),
                                 [&](const Term& term) { return term.type == type; });
    };
    const Term::Type first = operands[0].type;
    if (function.kind == FunctionKind::kChoice) {
      if (first == kSetting && all_are(operands[1].type, 1)) return operands[1].type;
      if (first == kMask && all_are(kNumber, 1)) return kNumber;
      return InvalidArgument("?: takes a condition and two numbers");
    }
    if (function.kind == FunctionKind::kLogic) {
      if (first != kNumber && all_are(first)) return first;
      return InvalidArgument("'", function.name,
                             "' takes conditions, all on elements or all on attributes");
    }
    if (!all_are(kNumber)) return InvalidArgument("'", function.name, "' takes numbers");
    for (int i = 0; i < kDataTypeCount && function.kind >= FunctionKind::kBits; ++i) {
      const auto dtype = static_cast<DataType>(i);
      const bool suits =
          !IsFloat(dtype) && (dtype != DataType::kBool || function.kind == FunctionKind::kBits);
      if (suits || !FormulaDataTypes(op_).contains(dtype)) continue;
      return InvalidArgument("'", function.name, "' does not take ", dtype);
    }
    return function.kind == FunctionKind::kComparison ? kMask : kNumber;
  }

  const OpSpec& op_;
};

}  // namespace

absl::StatusOr<Term> CheckFormula(const OpSpec& op) {
  SKIFF_ASSIGN_OR_RETURN(const Expression expression, ParseExpression(op.formula));
  SKIFF_ASSIGN_OR_RETURN(Term term, Checker(op).Check(expression));
  const OperandSpec& output = op.outputs[0];
  const bool wants_mask = output.type_var == kAbsent;
  if (term.type == (wants_mask ? kMask : kNumber)) return term;
  return InvalidArgument("'", output.name, "' needs ", wants_mask ? "a condition" : "a number");
}

DataTypeSet FormulaDataTypes(const OpSpec& op) {
  return std::ranges::find(op.inputs, 0, &OperandSpec::type_var)->dtypes;
}

}  // namespace skiff
