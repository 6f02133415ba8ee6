#include "core/ops/derivative.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "core/base/status.h"
#include "core/ops/expression.h"

namespace skiff {
namespace {

// What each operand of a function adds to its derivative. $0, $1 and $2 are the operands, and $3
// is the derivative of the one at hand. An operand without a term adds nothing. At a corner, the
// derivative is that of the side whose value the function gives.
struct Rule {
  std::string_view function;
  size_t arity;
  std::array<std::string_view, 3> terms;
};

constexpr Rule kRules[] = {
    {"+", 2, {"$3", "$3"}},
    {"-", 2, {"$3", "-$3"}},
    {"-", 1, {"-$3"}},
    {"*", 2, {"$3 * $1", "$0 * $3"}},
    {"/", 2, {"$3 / $1", "-$3 * ($0 / $1) / $1"}},
    {"%", 2, {"$3", "-$3 * floor_divide($0, $1)"}},
    {"?:", 3, {"", "$0 ? $3 : 0", "$0 ? 0 : $3"}},
    {"abs", 1, {"$0 > 0 ? $3 : $0 < 0 ? -$3 : 0"}},
    {"min", 2, {"$1 < $0 ? 0 : $3", "$1 < $0 ? $3 : 0"}},
    {"max", 2, {"$0 < $1 ? 0 : $3", "$0 < $1 ? $3 : 0"}},
    {"clamp",
     3,
     {"$1 < $0 && $0 < $2 ? $3 : 0", "$0 <= $1 && $1 < $2 ? $3 : 0", "max($0, $1) >= $2 ? $3 : 0"}},
    {"copysign", 2, {"$0 == 0 ? 0 : $3 * copysign(1, $0) * copysign(1, $1)"}},
    {"sqrt", 1, {"$3 * 0.5 / sqrt($0)"}},
    {"exp", 1, {"$3 * exp($0)"}},
    {"expm1", 1, {"$3 * exp($0)"}},
    {"log", 1, {"$3 / $0"}},
    {"log1p", 1, {"$3 / (1 + $0)"}},
    {"log2", 1, {"$3 * 1.4426950408889634 / $0"}},
    {"log10", 1, {"$3 * 0.4342944819032518 / $0"}},
    {"lgamma", 1, {"$3 * digamma($0)"}},
    {"tanh", 1, {"$3 * (1 - tanh($0) * tanh($0))"}},
    {"sigmoid", 1, {"$3 * sigmoid($0) * sigmoid(-$0)"}},
    {"erf", 1, {"$3 * 1.1283791670955126 * exp(-$0 * $0)"}},
    {"sin", 1, {"$3 * cos($0)"}},
    {"cos", 1, {"-$3 * sin($0)"}},
    {"tan", 1, {"$3 / (cos($0) * cos($0))"}},
    {"asin", 1, {"$3 / sqrt(1 - $0 * $0)"}},
    {"acos", 1, {"-$3 / sqrt(1 - $0 * $0)"}},
    {"atan", 1, {"$3 / (1 + $0 * $0)"}},
    {"sinh", 1, {"$3 * cosh($0)"}},
    {"cosh", 1, {"$3 * sinh($0)"}},
    {"asinh", 1, {"$3 / sqrt($0 * $0 + 1)"}},
    {"acosh", 1, {"$3 / sqrt($0 * $0 - 1)"}},
    {"atanh", 1, {"$3 / (1 - $0 * $0)"}},
    {"atan2", 2, {"$3 * $1 / ($0 * $0 + $1 * $1)", "-$3 * $0 / ($0 * $0 + $1 * $1)"}},
    {"pow",
     2,
     {"$1 == 0 ? 0 : $3 * $1 * pow($0, $1 - 1)", "$0 == 0 ? 0 : $3 * pow($0, $1) * log($0)"}},
    {"floor", 1, {}},
    {"ceil", 1, {}},
    {"trunc", 1, {}},
    {"rint", 1, {}},
    {"round", 1, {}},
    {"floor_divide", 2, {}},
};

// Text that can be an operand of anything.
std::string TextOf(const Expression& expression) {
  if (expression.kind == Expression::Kind::kLiteral) return ToString(expression.literal);
  if (expression.kind == Expression::Kind::kName) return expression.name;
  Strings operands;
  for (const Expression& operand : expression.operands) operands.push_back(TextOf(operand));
  if (expression.kind == Expression::Kind::kCall) {
    return absl::StrCat(expression.name, "(", absl::StrJoin(operands, ", "), ")");
  }
  if (operands.size() == 1) return absl::StrCat("(", expression.name, operands[0], ")");
  if (operands.size() == 2) {
    return absl::StrCat("(", operands[0], " ", expression.name, " ", operands[1], ")");
  }
  return absl::StrCat("(", operands[0], " ? ", operands[1], " : ", operands[2], ")");
}

bool Mentions(const Expression& expression, std::string_view name) {
  return expression.kind == Expression::Kind::kName
             ? expression.name == name
             : std::ranges::any_of(expression.operands, [&](const Expression& operand) {
                 return Mentions(operand, name);
               });
}

// `seed` times the derivative of `expression` by `name`.
absl::StatusOr<std::string> Derive(const Expression& expression, std::string_view name,
                                   const std::string& seed) {
  if (!Mentions(expression, name)) return "";
  if (expression.kind == Expression::Kind::kName) return seed;
  const Rule* rule = std::ranges::find_if(kRules, [&](const Rule& candidate) {
    return candidate.function == expression.name && candidate.arity == expression.operands.size();
  });
  if (rule == std::end(kRules)) return Unimplemented("'", expression.name, "' has no derivative");

  std::array<std::string, 3> operands;
  std::ranges::transform(expression.operands, operands.begin(), TextOf);
  Strings terms;
  for (size_t i = 0; i < rule->arity; ++i) {
    if (rule->terms[i].empty()) continue;
    SKIFF_ASSIGN_OR_RETURN(const std::string inner, Derive(expression.operands[i], name, seed));
    if (inner.empty()) continue;
    terms.push_back(absl::StrCat(
        "(", absl::Substitute(rule->terms[i], operands[0], operands[1], operands[2], inner), ")"));
  }
  const std::string sum = absl::StrJoin(terms, " + ");
  return terms.size() > 1 ? "(" + sum + ")" : sum;
}

struct Derivative {
  Derivative(const OpSpec& op, std::string text)
      : name(GradientName(op.name)),
        seed(GradientName(op.outputs[0].name)),
        formula(std::move(text)),
        inputs(op.inputs.begin(), op.inputs.end()) {
    inputs.push_back({.name = seed, .dtypes = op.outputs[0].dtypes, .type_var = 0});
    spec = {.name = name,
            .family = op.family,
            .summary = {},
            .inputs = inputs,
            .attrs = op.attrs,
            .outputs = op.outputs,
            .body = Body::kElementwise,
            .formula = formula,
            .internal = true};
  }

  std::string name;
  std::string seed;
  std::string formula;
  std::vector<OperandSpec> inputs;
  OpSpec spec;
};

}  // namespace

std::string GradientName(std::string_view operand) { return absl::StrCat(operand, "_grad"); }

std::string_view GradientNote(const OpSpec& op) {
  if (!op.gradient.empty()) return "declared";
  if (op.view_of != kAbsent) return "that of a view";
  if (!op.nodes.empty()) return "that of its parts";
  const bool is_derived = op.body == Body::kElementwise &&
                          op.outputs[0].dtypes.contains(DataType::kFloat32) &&
                          DeriveFormula(op, 0).ok();
  return is_derived ? "from its formula" : "none";
}

absl::StatusOr<std::string> DeriveFormula(const OpSpec& op, size_t input) {
  SKIFF_ASSIGN_OR_RETURN(const Expression formula, ParseExpression(op.formula));
  return Derive(formula, op.inputs[input].name, GradientName(op.outputs[0].name));
}

absl::StatusOr<const OpSpec*> DerivativeOp(const OpSpec& op, size_t input) {
  struct Cache {
    std::mutex mutex;
    std::map<std::pair<const OpSpec*, size_t>, std::unique_ptr<const Derivative>> by_input;
  };
  static auto* const cache = new Cache;
  const std::scoped_lock lock(cache->mutex);
  std::unique_ptr<const Derivative>& derivative = cache->by_input[{&op, input}];
  if (derivative == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(std::string formula, DeriveFormula(op, input));
    if (formula.empty()) return nullptr;
    derivative = std::make_unique<const Derivative>(op, std::move(formula));
  }
  return &derivative->spec;
}

}  // namespace skiff
