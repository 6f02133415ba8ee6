#include "tools/opgen/formula.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/expression.h"
#include "tools/opgen/code.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

enum class Type {
  kNumber,
  kMask,     // A truth for each element.
  kSetting,  // One truth for all elements, from the attributes.
};

struct Term {
  Type type;
  std::string code;
};

// A member of M. ScalarMath has them all, and SimdMath those that vectorize.
struct Function {
  std::string_view name;
  std::string_view member;
  size_t arity;
  Type operands = Type::kNumber;
  Type result = Type::kNumber;
  bool vectorizes = true;
};

constexpr Function ScalarOnly(std::string_view name, std::string_view member, size_t arity) {
  return {.name = name, .member = member, .arity = arity, .vectorizes = false};
}

constexpr Function kFunctions[] = {
    {"+", "Add", 2},
    {"-", "Subtract", 2},
    {"-", "Negate", 1},
    {"*", "Multiply", 2},
    {"/", "Divide", 2},
    ScalarOnly("%", "Remainder", 2),
    {"==", "Equal", 2, Type::kNumber, Type::kMask},
    {"!=", "NotEqual", 2, Type::kNumber, Type::kMask},
    {"<", "Less", 2, Type::kNumber, Type::kMask},
    {"<=", "LessEqual", 2, Type::kNumber, Type::kMask},
    {">", "Greater", 2, Type::kNumber, Type::kMask},
    {">=", "GreaterEqual", 2, Type::kNumber, Type::kMask},
    {"&&", "And", 2, Type::kMask, Type::kMask},
    {"||", "Or", 2, Type::kMask, Type::kMask},
    {"!", "Not", 1, Type::kMask, Type::kMask},
    {"abs", "Abs", 1},
    {"min", "Min", 2},
    {"max", "Max", 2},
    {"clamp", "Clamp", 3},
    {"sqrt", "Sqrt", 1},
    {"exp", "Exp", 1},
    {"tanh", "Tanh", 1},
    {"sigmoid", "Sigmoid", 1},
    {"erf", "Erf", 1},
    {"expm1", "Expm1", 1},
    {"log", "Log", 1},
    {"log1p", "Log1p", 1},
    {"floor", "Floor", 1},
    {"ceil", "Ceil", 1},
    {"trunc", "Trunc", 1},
    {"rint", "Rint", 1},
    {"round", "Round", 1},
    {"copysign", "CopySign", 2},
    ScalarOnly("log2", "Log2", 1),
    ScalarOnly("log10", "Log10", 1),
    ScalarOnly("lgamma", "Lgamma", 1),
    ScalarOnly("sin", "Sin", 1),
    ScalarOnly("cos", "Cos", 1),
    ScalarOnly("tan", "Tan", 1),
    ScalarOnly("asin", "Asin", 1),
    ScalarOnly("acos", "Acos", 1),
    ScalarOnly("atan", "Atan", 1),
    ScalarOnly("sinh", "Sinh", 1),
    ScalarOnly("cosh", "Cosh", 1),
    ScalarOnly("asinh", "Asinh", 1),
    ScalarOnly("acosh", "Acosh", 1),
    ScalarOnly("atanh", "Atanh", 1),
    ScalarOnly("bit_not", "BitNot", 1),
    ScalarOnly("atan2", "Atan2", 2),
    ScalarOnly("pow", "Pow", 2),
    ScalarOnly("floor_divide", "FloorDivide", 2),
    ScalarOnly("bit_and", "BitAnd", 2),
    ScalarOnly("bit_or", "BitOr", 2),
    ScalarOnly("bit_xor", "BitXor", 2),
    ScalarOnly("shift_left", "ShiftLeft", 2),
    ScalarOnly("shift_right", "ShiftRight", 2),
    ScalarOnly("shift_right_unsigned", "ShiftRightUnsigned", 2),
};

class Translator {
 public:
  explicit Translator(const OpSpec& op) : op_(op) {}

  bool vectorizes() const { return vectorizes_; }

  absl::StatusOr<Term> Translate(const Expression& expression) {
    if (expression.kind == Expression::Kind::kLiteral) return Literal(expression.literal);
    if (expression.kind == Expression::Kind::kName) return Name(expression.name);
    if (expression.kind == Expression::Kind::kList) return InvalidArgument("a list is no number");
    if (const AttrSpec* attr = ComparedEnum(expression)) return EnumTest(expression, *attr);

    std::vector<Term> operands;
    for (const Expression& operand : expression.operands) {
      SKIFF_ASSIGN_OR_RETURN(operands.emplace_back(), Translate(operand));
    }
    if (expression.name == "?:") return Choice(operands[0], operands[1], operands[2]);
    return Apply(expression.name, operands);
  }

 private:
  static absl::StatusOr<Term> Literal(const Argument& literal) {
    if (const auto* flag = std::get_if<bool>(&literal)) {
      return Term{Type::kSetting, *flag ? "true" : "false"};
    }
    if (!AsNumber(literal)) return InvalidArgument(Printable(ToString(literal)), " is no number");
    return Term{Type::kNumber, absl::StrCat("M::Splat(", CppNumber(*AsNumber(literal)), ")")};
  }

  absl::StatusOr<Term> Name(const std::string& name) const {
    if (const int input = IndexOf(op_.inputs, name); input != kAbsent) {
      return Term{op_.inputs[input].type_var == kAbsent ? Type::kMask : Type::kNumber,
                  CppName(name)};
    }
    const int attr = IndexOf(op_.attrs, name);
    if (attr == kAbsent) return InvalidArgument("unknown name ", Quoted(name));
    const AttrKind kind = op_.attrs[attr].kind;
    if (kind > AttrKind::kScalar) return InvalidArgument("attribute '", name, "' is no number");
    return Term{kind == AttrKind::kBool ? Type::kSetting : Type::kNumber, CppName(name)};
  }

  const AttrSpec* ComparedEnum(const Expression& expression) const {
    if (!expression.Is("==", 2) && !expression.Is("!=", 2)) return nullptr;
    const int attr = IndexOf(op_.attrs, expression.operands[0].name);
    return attr != kAbsent && op_.attrs[attr].kind == AttrKind::kEnum ? &op_.attrs[attr] : nullptr;
  }

  static absl::StatusOr<Term> EnumTest(const Expression& test, const AttrSpec& attr) {
    const std::string_view value = AsText(test.operands[1].literal).value_or("");
    if (IndexOf(attr.allowed, value) == kAbsent) {
      return InvalidArgument("'", attr.name, "' can be compared with ", TypeText(attr));
    }
    return Term{Type::kSetting, absl::StrCat("(", CppName(attr.name), " ", test.name, " ",
                                             attr.enum_name, "::k", CamelCase(value), ")")};
  }

  static absl::StatusOr<Term> Choice(const Term& test, const Term& yes, const Term& no) {
    if (test.type == Type::kSetting && yes.type == no.type) {
      return Term{yes.type, absl::StrCat("(", test.code, " ? ", yes.code, " : ", no.code, ")")};
    }
    if (test.type == Type::kMask && yes.type == Type::kNumber && no.type == Type::kNumber) {
      return Term{yes.type,
                  absl::StrCat("M::Select(", test.code, ", ", yes.code, ", ", no.code, ")")};
    }
    return InvalidArgument("?: takes a condition and two numbers");
  }

  absl::StatusOr<Term> Apply(const std::string& name, const std::vector<Term>& operands) {
    const auto* function = std::ranges::find_if(kFunctions, [&](const Function& candidate) {
      return candidate.name == name && candidate.arity == operands.size();
    });
    if (function == std::end(kFunctions)) {
      return InvalidArgument("there is no ", Quoted(name), " with ",
                             Counted(operands.size(), "operand"));
    }
    const auto all_are = [&](Type type) {
      return std::ranges::all_of(operands, [&](const Term& term) { return term.type == type; });
    };
    const auto joined = [&](std::string_view separator) {
      return absl::StrJoin(operands, separator,
                           [](std::string* code, const Term& term) { *code += term.code; });
    };
    if (function->operands == Type::kMask && all_are(Type::kSetting)) {
      return Term{Type::kSetting, absl::StrCat(operands.size() == 1 ? name : "", "(",
                                               joined(absl::StrCat(" ", name, " ")), ")")};
    }
    if (!all_are(function->operands)) {
      return InvalidArgument("'", name, "' takes ",
                             function->operands == Type::kMask ? "conditions" : "numbers");
    }
    vectorizes_ &= function->vectorizes;
    return Term{function->result, absl::StrCat("M::", function->member, "(", joined(", "), ")")};
  }

  const OpSpec& op_;
  bool vectorizes_ = true;
};

}  // namespace

absl::StatusOr<Formula> TranslateFormula(const OpSpec& op) {
  SKIFF_ASSIGN_OR_RETURN(const Expression expression, ParseExpression(op.formula));
  Translator translator(op);
  SKIFF_ASSIGN_OR_RETURN(const Term term, translator.Translate(expression));
  const OperandSpec& output = op.outputs[0];
  const bool wants_mask = output.type_var == kAbsent;
  if (term.type != (wants_mask ? Type::kMask : Type::kNumber)) {
    return InvalidArgument("'", output.name, "' needs ", wants_mask ? "a condition" : "a number");
  }
  const bool all_float = !wants_mask && output.dtypes.contains(DataType::kFloat32) &&
                         std::ranges::count(op.inputs, kAbsent, &OperandSpec::type_var) == 0;
  return Formula{term.code, all_float && translator.vectorizes()};
}

}  // namespace skiff::opgen
