#include "core/ops/evaluate.h"

#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "core/base/arithmetic.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {
namespace {

bool IsTensor(const Argument& argument) { return std::holds_alternative<ValueList>(argument); }

// The members of a list; anything else is its own only member.
std::vector<Argument> MembersOf(const Argument& argument) {
  if (const auto* ints = std::get_if<Ints>(&argument)) return {ints->begin(), ints->end()};
  if (const auto* reals = std::get_if<Floats>(&argument)) return {reals->begin(), reals->end()};
  if (const auto* texts = std::get_if<Strings>(&argument)) return {texts->begin(), texts->end()};
  if (!IsTensor(argument)) return {argument};
  std::vector<Argument> members;
  for (const ValueId id : std::get<ValueList>(argument)) members.emplace_back(ValueList{id});
  return members;
}

absl::StatusOr<Argument> MakeList(std::vector<Argument> members, Environment& environment) {
  if (absl::c_any_of(members, IsTensor)) return environment.TensorList(std::move(members));
  Ints ints;
  Floats reals;
  Strings texts;
  for (const Argument& member : members) {
    if (const auto text = AsText(member)) texts.emplace_back(*text);
    if (const auto number = AsNumber(member)) {
      reals.push_back(number->real());
      if (number->is_integer()) ints.push_back(number->integer());
    }
  }
  if (ints.size() == members.size()) return ints;
  if (reals.size() == members.size()) return reals;
  if (texts.size() == members.size()) return texts;
  return InvalidArgument("a list must hold only numbers or only strings");
}

absl::StatusOr<Argument> IntegerArithmetic(char symbol, int64_t a, int64_t b) {
  if (symbol == '+' && FitsInt64(absl::int128(a) + b)) return a + b;
  if (symbol == '-' && FitsInt64(absl::int128(a) - b)) return a - b;
  if (symbol == '*' && FitsInt64(absl::int128(a) * b)) return a * b;
  if (symbol == '/' && b > 0) return a / b;
  if (symbol == '%' && b > 0) return a % b < 0 ? a % b + b : a % b;
  return InvalidArgument("cannot compute ", a, " ", std::string(1, symbol), " ", b);
}

absl::StatusOr<Argument> Arithmetic(std::string_view symbol, Scalar left, Scalar right) {
  const double a = left.real();
  const double b = right.real();
  if (symbol == "<") return a < b;
  if (symbol == "<=") return a <= b;
  if (symbol == ">") return a > b;
  if (symbol == ">=") return a >= b;
  if (left.is_integer() && right.is_integer()) {
    return IntegerArithmetic(symbol[0], left.integer(), right.integer());
  }
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  return symbol == "/" ? a / b : a - b * std::floor(a / b);
}

absl::StatusOr<Argument> Member(const Argument& list, const Argument& index) {
  const int64_t length = LengthOf(list).value_or(0);
  const auto* position = std::get_if<int64_t>(&index);
  if (position == nullptr || *position < -length || *position >= length) {
    return InvalidArgument(ToString(list), " has no member ", ToString(index));
  }
  return MembersOf(list)[*position < 0 ? *position + length : *position];
}

absl::StatusOr<Argument> Members(const Argument& list, const Ints& indices,
                                 Environment& environment) {
  std::vector<Argument> members;
  for (const int64_t index : indices) {
    SKIFF_ASSIGN_OR_RETURN(members.emplace_back(), Member(list, index));
  }
  return MakeList(std::move(members), environment);
}

absl::StatusOr<Argument> Repeated(const Argument& list, int64_t times, Environment& environment) {
  constexpr int64_t kMaxTimes = 1 << 16;
  if (times > kMaxTimes) return InvalidArgument("a list cannot be repeated ", times, " times");
  std::vector<Argument> members;
  while (times-- > 0) absl::c_move(MembersOf(list), std::back_inserter(members));
  return MakeList(std::move(members), environment);
}

absl::StatusOr<Argument> Binary(std::string_view symbol, const Argument& a, const Argument& b,
                                Environment& environment) {
  if (symbol == "[]") {
    const auto* indices = std::get_if<Ints>(&b);
    return indices != nullptr ? Members(a, *indices, environment) : Member(a, b);
  }
  if (symbol == "+" && LengthOf(a) && LengthOf(b)) {
    std::vector<Argument> members = MembersOf(a);
    absl::c_move(MembersOf(b), std::back_inserter(members));
    return MakeList(std::move(members), environment);
  }
  if (symbol == "*" && LengthOf(a) && std::holds_alternative<int64_t>(b)) {
    return Repeated(a, std::get<int64_t>(b), environment);
  }
  if ((IsTensor(a) && !IsNone(b)) || (IsTensor(b) && !IsNone(a))) {
    return Unimplemented("a value that must be known at load is computed while the model runs");
  }
  if (symbol == "==" || symbol == "!=") return AreEqual(a, b) == (symbol == "==");
  const auto left = AsNumber(a);
  const auto right = AsNumber(b);
  if (left && right) return Arithmetic(symbol, *left, *right);
  return InvalidArgument("cannot compute ", ToString(a), " ", symbol, " ", ToString(b));
}

absl::StatusOr<Argument> EvaluateOperator(const Expression& expression, Environment& environment) {
  const std::string& symbol = expression.name;
  const std::vector<Expression>& operands = expression.operands;
  SKIFF_ASSIGN_OR_RETURN(const Argument first, Evaluate(operands[0], environment));
  if (symbol == "?:") return Evaluate(operands[IsTruthy(first) ? 1 : 2], environment);
  if (symbol == "!") return !IsTruthy(first);
  if (expression.Is("-", 1)) return Binary("*", int64_t{-1}, first, environment);
  if (symbol == "&&" || symbol == "||") {
    return IsTruthy(first) == (symbol == "||") ? first : Evaluate(operands[1], environment);
  }
  SKIFF_ASSIGN_OR_RETURN(const Argument second, Evaluate(operands[1], environment));
  return Binary(symbol, first, second, environment);
}

}  // namespace

absl::StatusOr<Argument> Environment::Lookup(std::string_view name) {
  return InvalidArgument("unknown name ", Quoted(name));
}

// NOLINTBEGIN(performance-unnecessary-value-param): the overrides move from these.
absl::StatusOr<Argument> Environment::Call(std::string_view function, std::vector<CallOperand>) {
  return InvalidArgument("unknown function ", Quoted(function));
}

absl::StatusOr<Argument> Environment::TensorList(std::vector<Argument>) {
  return InvalidArgument("a list of tensors cannot be made here");
}
// NOLINTEND(performance-unnecessary-value-param)

absl::StatusOr<Argument> Evaluate(const Expression& expression, Environment& environment) {
  using enum Expression::Kind;
  if (expression.kind == kLiteral) return expression.literal;
  if (expression.kind == kName) return environment.Lookup(expression.name);
  if (expression.kind == kOperator) return EvaluateOperator(expression, environment);

  std::vector<Argument> values;
  for (const Expression& operand : expression.operands) {
    SKIFF_ASSIGN_OR_RETURN(values.emplace_back(), Evaluate(operand, environment));
  }
  if (expression.kind == kList) return MakeList(std::move(values), environment);
  std::vector<CallOperand> operands;
  operands.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    operands.push_back({expression.operands[i].keyword, std::move(values[i])});
  }
  return environment.Call(expression.name, std::move(operands));
}

absl::StatusOr<Argument> Evaluate(std::string_view text, Environment& environment) {
  SKIFF_ASSIGN_OR_RETURN(const Expression* expression, SchemaExpression(text));
  return Evaluate(*expression, environment);
}

absl::StatusOr<Argument> EvaluateConstant(std::string_view text) {
  Environment empty;
  return Evaluate(text, empty);
}

bool AreEqual(const Argument& a, const Argument& b) {
  if (IsTensor(a) || IsTensor(b)) return false;
  if (LengthOf(a) && LengthOf(b)) return absl::c_equal(MembersOf(a), MembersOf(b), AreEqual);
  if (const auto text = AsText(a)) return text == AsText(b);
  const auto left = AsNumber(a);
  const auto right = AsNumber(b);
  if (left && right) return left->real() == right->real() && left->integer() == right->integer();
  return IsNone(a) && IsNone(b);
}

}  // namespace skiff
