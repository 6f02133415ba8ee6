// The body of an element-wise op, with its names resolved and its types checked.
#ifndef SKIFF_CORE_OPS_FORMULA_H_
#define SKIFF_CORE_OPS_FORMULA_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"

namespace skiff {

enum class FunctionKind {
  // These have vector forms.
  kArithmetic,
  kComparison,
  kLogic,
  kChoice,
  // These do not. Bits are those of integers and bools, and shifts are for integers alone.
  kScalar,
  kBits,
  kShift,
};

// X(its member of ScalarMath, its name, its arity, its kind)
#define SKIFF_FORMULA_FUNCTIONS(X)           \
  X(Add, "+", 2, kArithmetic)                \
  X(Subtract, "-", 2, kArithmetic)           \
  X(Negate, "-", 1, kArithmetic)             \
  X(Multiply, "*", 2, kArithmetic)           \
  X(Divide, "/", 2, kArithmetic)             \
  X(Remainder, "%", 2, kScalar)              \
  X(Equal, "==", 2, kComparison)             \
  X(NotEqual, "!=", 2, kComparison)          \
  X(Less, "<", 2, kComparison)               \
  X(LessEqual, "<=", 2, kComparison)         \
  X(Greater, ">", 2, kComparison)            \
  X(GreaterEqual, ">=", 2, kComparison)      \
  X(And, "&&", 2, kLogic)                    \
  X(Or, "||", 2, kLogic)                     \
  X(Not, "!", 1, kLogic)                     \
  X(Select, "?:", 3, kChoice)                \
  X(Abs, "abs", 1, kArithmetic)              \
  X(Min, "min", 2, kArithmetic)              \
  X(Max, "max", 2, kArithmetic)              \
  X(Clamp, "clamp", 3, kArithmetic)          \
  X(Sqrt, "sqrt", 1, kArithmetic)            \
  X(Exp, "exp", 1, kArithmetic)              \
  X(Tanh, "tanh", 1, kArithmetic)            \
  X(Sigmoid, "sigmoid", 1, kArithmetic)      \
  X(Erf, "erf", 1, kArithmetic)              \
  X(Expm1, "expm1", 1, kArithmetic)          \
  X(Log, "log", 1, kArithmetic)              \
  X(Log1p, "log1p", 1, kArithmetic)          \
  X(Floor, "floor", 1, kArithmetic)          \
  X(Ceil, "ceil", 1, kArithmetic)            \
  X(Trunc, "trunc", 1, kArithmetic)          \
  X(Rint, "rint", 1, kArithmetic)            \
  X(Round, "round", 1, kArithmetic)          \
  X(CopySign, "copysign", 2, kArithmetic)    \
  X(Log2, "log2", 1, kScalar)                \
  X(Log10, "log10", 1, kScalar)              \
  X(Lgamma, "lgamma", 1, kScalar)            \
  X(Digamma, "digamma", 1, kScalar)          \
  X(Sin, "sin", 1, kScalar)                  \
  X(Cos, "cos", 1, kScalar)                  \
  X(Tan, "tan", 1, kScalar)                  \
  X(Asin, "asin", 1, kScalar)                \
  X(Acos, "acos", 1, kScalar)                \
  X(Atan, "atan", 1, kScalar)                \
  X(Sinh, "sinh", 1, kScalar)                \
  X(Cosh, "cosh", 1, kScalar)                \
  X(Asinh, "asinh", 1, kScalar)              \
  X(Acosh, "acosh", 1, kScalar)              \
  X(Atanh, "atanh", 1, kScalar)              \
  X(Atan2, "atan2", 2, kScalar)              \
  X(Pow, "pow", 2, kScalar)                  \
  X(FloorDivide, "floor_divide", 2, kScalar) \
  X(BitNot, "bit_not", 1, kBits)             \
  X(BitAnd, "bit_and", 2, kBits)             \
  X(BitOr, "bit_or", 2, kBits)               \
  X(BitXor, "bit_xor", 2, kBits)             \
  X(ShiftLeft, "shift_left", 2, kShift)      \
  X(ShiftRight, "shift_right", 2, kShift)    \
  X(ShiftRightUnsigned, "shift_right_unsigned", 2, kShift)

struct FormulaFunction {
  std::string_view member;
  std::string_view name;
  size_t arity;
  FunctionKind kind;
};

inline constexpr FormulaFunction kFormulaFunctions[] = {
#define SKIFF_ROW(member, name, arity, kind) {#member, name, arity, FunctionKind::kind},
    SKIFF_FORMULA_FUNCTIONS(SKIFF_ROW)
#undef SKIFF_ROW
};

struct Term {
  enum class Type {
    kNumber,
    kMask,     // A truth for each element.
    kSetting,  // One truth for all elements, from the attributes.
  };
  enum class Kind {
    kLiteral,
    kInput,
    kAttr,
    kEnumTest,  // Whether the attribute is the enumerator whose index is `literal`.
    kFunction,
  };

  const FormulaFunction& function() const { return kFormulaFunctions[index]; }
  // Whether this is a `?:` or a connective that the attributes alone decide.
  bool is_settled() const { return kind == Kind::kFunction && operands[0].type == Type::kSetting; }

  Type type;
  Kind kind;
  // Of the input, the attribute or the function.
  int index = kAbsent;
  Scalar literal = {};
  std::vector<Term> operands = {};
};

absl::StatusOr<Term> CheckFormula(const OpSpec& op);

// Those that an element-wise op's type variable allows.
DataTypeSet FormulaDataTypes(const OpSpec& op);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_FORMULA_H_
