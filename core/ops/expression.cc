#include "core/ops/expression.h"

#include <array>
#include <limits>
#include <mutex>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"

namespace skiff {
namespace {

// Bounds the depth of the tree, and so of everything that walks it.
constexpr int kMaxDepth = 200;

// From the loosest binding to the tightest; within a level, longer symbols first.
constexpr std::array<std::array<std::string_view, 6>, 5> kBinaryOperators = {{
    {"||"},
    {"&&"},
    {"==", "!=", "<=", ">=", "<", ">"},
    {"+", "-"},
    {"*", "/", "%"},
}};

template <class... Operands>
Expression Operator(std::string_view symbol, Operands... operands) {
  Expression expression{.kind = Expression::Kind::kOperator, .name = std::string(symbol)};
  (expression.operands.push_back(std::move(operands)), ...);
  return expression;
}

// Recursive descent. After the first error nothing more is consumed, and results are meaningless.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) {}

  Expression Conditional() {
    const int depth = depth_;
    Descend();
    Expression result = Binary(0);
    if (Accept("?")) {
      Expression chosen = Conditional();
      Expect(":");
      result = Operator("?:", std::move(result), std::move(chosen), Conditional());
    }
    depth_ = depth;
    return result;
  }

  Strings Targets() {
    Strings targets;
    do {
      if (targets.emplace_back(Name()).empty()) Fail("expected a name");
    } while (Accept(","));
    Expect("=");
    return targets;
  }

  absl::Status Finish() {
    SkipSpace();
    if (!rest_.empty()) Fail("expected an operator or the end");
    return status_;
  }

 private:
  Expression Binary(size_t level) {
    if (level == kBinaryOperators.size()) return Unary();
    Expression result = Binary(level + 1);
    for (std::string_view symbol; !(symbol = AcceptAny(kBinaryOperators[level])).empty();) {
      Descend();
      result = Operator(symbol, std::move(result), Binary(level + 1));
    }
    return result;
  }

  Expression Unary() {
    if (const std::string_view symbol = AcceptAny({"-", "!"}); !symbol.empty()) {
      Descend();
      return Operator(symbol, Unary());
    }
    Expression result = Primary();
    while (Accept("[")) {
      Descend();
      result = Operator("[]", std::move(result), Conditional());
      Expect("]");
    }
    return result;
  }

  Expression Primary() {
    if (Accept("(")) {
      Expression inner = Conditional();
      Expect(")");
      return inner;
    }
    if (Accept("[")) return {.kind = Expression::Kind::kList, .operands = Operands("]")};
    if (Accept("'")) return {.literal = RestOfString()};
    if (!rest_.empty() && absl::ascii_isdigit(rest_[0])) return {.literal = Number()};

    std::string name(Name());
    if (name.empty()) Fail("expected a value");
    if (name == "none") return {};
    if (name == "true" || name == "false") return {.literal = name == "true"};
    if (name == "inf") return {.literal = std::numeric_limits<double>::infinity()};
    if (name == "nan") return {.literal = std::numeric_limits<double>::quiet_NaN()};
    if (!Accept("(")) return {.kind = Expression::Kind::kName, .name = std::move(name)};
    return {.kind = Expression::Kind::kCall, .name = std::move(name), .operands = Operands(")")};
  }

  std::vector<Expression> Operands(std::string_view closer) {
    std::vector<Expression> operands;
    if (Accept(closer)) return operands;
    do {
      Expression operand = Conditional();
      if (closer == ")" && operand.kind == Expression::Kind::kName && Accept("=")) {
        std::string keyword = std::move(operand.name);
        operand = Conditional();
        operand.keyword = std::move(keyword);
      }
      operands.push_back(std::move(operand));
    } while (Accept(","));
    Expect(closer);
    return operands;
  }

  std::string RestOfString() {
    std::string text;
    while (!rest_.empty() && rest_[0] != '\'') {
      if (rest_[0] == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      text += Take(1);
    }
    Expect("'");
    return text;
  }

  Argument Number() {
    size_t length = 0;
    while (length < rest_.size() &&
           (absl::ascii_isalnum(rest_[length]) || rest_[length] == '.' ||
            (rest_[length - 1] == 'e' && (rest_[length] == '-' || rest_[length] == '+')))) {
      ++length;
    }
    const std::string_view digits = Take(length);
    if (int64_t integer = 0; absl::SimpleAtoi(digits, &integer)) return integer;
    if (double real = 0; absl::SimpleAtod(digits, &real)) return real;
    Fail("expected a number");
    return {};
  }

  std::string_view Name() {
    SkipSpace();
    size_t length = 0;
    while (length < rest_.size() && (absl::ascii_isalnum(rest_[length]) || rest_[length] == '_')) {
      ++length;
    }
    return Take(length);
  }

  std::string_view Take(size_t length) {
    return std::exchange(rest_, rest_.substr(length)).substr(0, length);
  }

  void SkipSpace() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  bool Accept(std::string_view symbol) {
    SkipSpace();
    return absl::ConsumePrefix(&rest_, symbol);
  }

  std::string_view AcceptAny(absl::Span<const std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (!symbol.empty() && Accept(symbol)) return symbol;
    }
    return {};
  }

  void Expect(std::string_view symbol) {
    if (!Accept(symbol)) Fail(absl::StrCat("expected \"", symbol, "\""));
  }

  void Descend() {
    if (++depth_ > kMaxDepth) Fail("too deeply nested");
  }

  void Fail(std::string_view problem) {
    status_.Update(InvalidArgument(problem, " at column ", text_.size() - rest_.size() + 1));
    rest_ = {};
  }

  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
  absl::Status status_;
};

template <class Parsed>
absl::StatusOr<const Parsed*> ParseOnce(std::string_view text,
                                        absl::StatusOr<Parsed> (*parse)(std::string_view)) {
  struct Cache {
    std::mutex mutex;
    absl::node_hash_map<std::string, Parsed> entries;
  };
  static auto* const cache = new Cache;
  const std::scoped_lock lock(cache->mutex);
  if (const auto found = cache->entries.find(text); found != cache->entries.end())
    return &found->second;
  SKIFF_ASSIGN_OR_RETURN(Parsed parsed, parse(text));
  return &cache->entries.emplace(text, std::move(parsed)).first->second;
}

void AddCalls(const Expression& expression, Strings& names) {
  if (expression.kind == Expression::Kind::kCall) names.push_back(expression.name);
  for (const Expression& operand : expression.operands) AddCalls(operand, names);
}

}  // namespace

Strings FunctionsCalledBy(absl::Span<const std::string_view> nodes) {
  Strings names;
  for (const std::string_view text : nodes) {
    if (const auto node = ParseAssignment(text); node.ok()) AddCalls(node->value, names);
  }
  return names;
}

absl::StatusOr<const Expression*> SchemaExpression(std::string_view text) {
  return ParseOnce(text, ParseExpression);
}

absl::StatusOr<const Assignment*> SchemaAssignment(std::string_view text) {
  return ParseOnce(text, ParseAssignment);
}

absl::StatusOr<Expression> ParseExpression(std::string_view text) {
  Parser parser(text);
  Expression expression = parser.Conditional();
  SKIFF_RETURN_IF_ERROR(parser.Finish());
  return expression;
}

absl::StatusOr<Assignment> ParseAssignment(std::string_view text) {
  Parser parser(text);
  Assignment assignment{.targets = parser.Targets(), .value = parser.Conditional()};
  SKIFF_RETURN_IF_ERROR(parser.Finish());
  return assignment;
}

}  // namespace skiff
