#include "core/schema/check_expressions.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/ops/builtins.h"
#include "core/ops/derivative.h"
#include "core/ops/expression.h"
#include "core/ops/formula.h"
#include "core/ops/pattern.h"
#include "core/ops/shapes/named_rule.h"
#include "core/ops/writing_spec.h"
#include "core/schema/reserved_names.h"

namespace skiff {
namespace {

using Scope = std::set<std::string, std::less<>>;

// Operands without a keyword are the callee's inputs, in order.
absl::Status CheckOpCall(const Expression& call, const OpSpec& callee, bool is_in_rewrite) {
  Scope given;
  for (const Expression& operand : call.operands) {
    std::string_view name = operand.keyword;
    if (name.empty()) {
      const auto position = static_cast<size_t>(&operand - call.operands.data());
      if (position >= callee.inputs.size()) {
        return InvalidArgument(callee.name, " takes ", Counted(callee.inputs.size(), "input"),
                               "; give attributes by name");
      }
      name = callee.inputs[position].name;
    } else if (IndexOf(callee.inputs, name) == kAbsent && IndexOf(callee.attrs, name) == kAbsent &&
               !(name == kOtherArguments && is_in_rewrite)) {
      return InvalidArgument(callee.name, " has no input or attribute ", Quoted(name));
    }
    if (!given.emplace(name).second) return InvalidArgument("'", name, "' is given twice");
  }
  if (is_in_rewrite && given.contains(kOtherArguments)) return absl::OkStatus();
  for (const OperandSpec& input : callee.inputs) {
    if (!input.optional && !given.contains(input.name)) {
      return InvalidArgument(callee.name, " needs input '", input.name, "'");
    }
  }
  for (const AttrSpec& attr : callee.attrs) {
    if (attr.required() && !given.contains(attr.name)) {
      return InvalidArgument(callee.name, " needs attribute '", attr.name, "'");
    }
  }
  return absl::OkStatus();
}

// `callable` is null where an expression may not add ops to the graph.
absl::Status Check(const Expression& expression, const Scope& scope, const Catalog* callable,
                   bool is_in_rewrite = false) {
  for (const Expression& operand : expression.operands) {
    SKIFF_RETURN_IF_ERROR(Check(operand, scope, callable, is_in_rewrite));
  }
  if (expression.kind == Expression::Kind::kName && !scope.contains(expression.name)) {
    return InvalidArgument("unknown name ", Quoted(expression.name));
  }
  if (expression.kind != Expression::Kind::kCall) return absl::OkStatus();
  const OpSpec* callee = callable != nullptr ? callable->Find(expression.name) : nullptr;
  if (const int index = IndexOf<BuiltIn>(kBuiltIns, expression.name);
      index != kAbsent && callee == nullptr) {
    if (expression.operands.size() == kBuiltIns[index].arity) return absl::OkStatus();
    return InvalidArgument(expression.name, " takes ", Counted(kBuiltIns[index].arity, "operand"));
  }
  if (callee == nullptr) return InvalidArgument("unknown function ", Quoted(expression.name));
  return CheckOpCall(expression, *callee, is_in_rewrite);
}

absl::Status Located(const absl::Status& status, std::string_view text, const Location& at) {
  return status.ok() ? status : at.Error(status.message(), " in \"", Printable(text), "\"");
}

absl::Status CheckText(std::string_view text, const Scope& scope, const Catalog* callable,
                       const Location& at) {
  if (text.empty()) return absl::OkStatus();
  const auto parsed = ParseExpression(text);
  return Located(parsed.ok() ? Check(*parsed, scope, callable) : parsed.status(), text, at);
}

bool Reaches(const OpSpec& from, const OpSpec& target, const Catalog& catalog, Scope& seen) {
  return seen.emplace(from.name).second &&
         std::ranges::any_of(FunctionsCalledBy(from.nodes), [&](const std::string& name) {
           const OpSpec* callee = catalog.Find(name);
           return callee == &target ||
                  (callee != nullptr && Reaches(*callee, target, catalog, seen));
         });
}

// Adds what the nodes define to `scope`.
absl::Status CheckNodes(NameList nodes, Scope& scope, const Catalog& catalog, const Location& at) {
  for (size_t i = 0; i < nodes.size(); ++i) {
    const auto node = ParseAssignment(nodes[i]);
    SKIFF_RETURN_IF_ERROR(Located(node.ok() ? Check(node->value, scope, &catalog) : node.status(),
                                  nodes[i], at.Field("nodes", static_cast<int>(i))));
    scope.insert(node->targets.begin(), node->targets.end());
  }
  return absl::OkStatus();
}

absl::Status CheckGiveOutputs(NameList nodes, const OpSpec& op, Scope scope, const Catalog& catalog,
                              const Location& at) {
  SKIFF_RETURN_IF_ERROR(CheckNodes(nodes, scope, catalog, at));
  for (const OperandSpec& output : op.outputs) {
    if (!scope.contains(output.name)) return at.Error("no node gives output '", output.name, "'");
  }
  return absl::OkStatus();
}

absl::Status CheckGradient(const OpSpec& op, Scope scope, const Catalog& catalog,
                           const Location& at) {
  if (op.gradient.empty() && op.body != Body::kElementwise) return absl::OkStatus();
  for (const OperandSpec& output : op.outputs) scope.emplace(output.name);
  for (const auto operands : {op.inputs, op.outputs}) {
    for (const OperandSpec& operand : operands) {
      if (!scope.contains(GradientName(operand.name))) continue;
      return at.Error("'", GradientName(operand.name), "' is the name of a gradient");
    }
  }
  if (op.gradient.empty()) return absl::OkStatus();
  for (const OperandSpec& output : op.outputs) scope.emplace(GradientName(output.name));
  SKIFF_RETURN_IF_ERROR(CheckNodes(op.gradient, scope, catalog, at));
  Strings names;
  for (const OperandSpec& input : op.inputs) {
    if (scope.contains(GradientName(input.name))) return absl::OkStatus();
    names.push_back(Quoted(GradientName(input.name)));
  }
  return at.Error("no node gives ", names.empty() ? "a gradient" : Alternatives(names));
}

absl::Status CheckComposite(const OpSpec& op, const Scope& scope, const Catalog& catalog,
                            const Location& at) {
  SKIFF_RETURN_IF_ERROR(CheckGiveOutputs(op.nodes, op, scope, catalog, at));
  Scope seen;
  return Reaches(op, op, catalog, seen) ? at.Error("the op is made of itself") : absl::OkStatus();
}

absl::Status CheckWriting(const WritingSpec& writing, const Scope& scope, const Catalog& catalog,
                          const Location& at) {
  std::vector<std::string_view> texts = {writing.when};
  for (const FieldSpec& field : writing.fields)
    texts.insert(texts.end(), {field.value, field.dtype});
  for (const ResultSpec& result : writing.results) {
    texts.insert(texts.end(), {result.dtype, result.count, result.is_array});
  }
  for (const std::string_view text : texts)
    SKIFF_RETURN_IF_ERROR(CheckText(text, scope, &catalog, at));
  return absl::OkStatus();
}

absl::Status CheckSpellings(const OpSpec& op, const Scope& parameters, const Catalog& catalog,
                            const Location& op_at) {
  int legacy_count = 0;
  int pir_count = 0;
  for (const SpellingSpec& spelling : op.spellings) {
    const Location at = spelling.format == Format::kPir ? op_at.Field("pir", pir_count++)
                                                        : op_at.Field("legacy", legacy_count++);
    Scope scope(spelling.known_names.begin(), spelling.known_names.end());
    SKIFF_RETURN_IF_ERROR(CheckText(spelling.when, scope, nullptr, at));
    scope.emplace("it");
    for (const BindingSpec& binding : spelling.bindings) {
      SKIFF_RETURN_IF_ERROR(CheckText(binding.value, scope, &catalog, at));
    }
    for (const OperandSpec& output : op.outputs) scope.emplace(output.name);
    SKIFF_RETURN_IF_ERROR(CheckText(spelling.lod, scope, &catalog, at));
    if (spelling.writing == nullptr) continue;
    scope = parameters;
    for (const OperandSpec& output : op.outputs) scope.emplace(output.name);
    SKIFF_RETURN_IF_ERROR(CheckWriting(*spelling.writing, scope, catalog, at.Field("write")));
  }
  return absl::OkStatus();
}

absl::Status CheckOnnxSpelling(const OnnxSpellingSpec& spelling, const Catalog& catalog,
                               const Location& at) {
  Scope scope;
  for (const OnnxOperandSpec& input : spelling.inputs) scope.emplace(input.name);
  for (const ForeignAttrSpec& attr : spelling.attrs) scope.emplace(attr.name);
  for (const CheckSpec& check : spelling.checks) {
    SKIFF_RETURN_IF_ERROR(CheckText(check.that, scope, nullptr, at));
  }
  SKIFF_RETURN_IF_ERROR(CheckNodes(spelling.nodes, scope, catalog, at));
  for (const OnnxOperandSpec& output : spelling.outputs) {
    if (!scope.contains(output.name)) return at.Error("no node gives output '", output.name, "'");
  }
  return absl::OkStatus();
}

// Adds the names that the pattern binds to `scope`.
absl::Status CheckPattern(const Expression& pattern, Scope& scope, const Catalog& catalog) {
  if (IsConstantPattern(pattern)) return absl::OkStatus();
  if (pattern.kind == Expression::Kind::kName) {
    scope.insert(pattern.name);
  } else if (pattern.kind == Expression::Kind::kCall) {
    const OpSpec* op = catalog.Find(pattern.name);
    if (op == nullptr) return InvalidArgument("unknown op ", Quoted(pattern.name));
    if (op->outputs.size() != 1 || op->outputs[0].list) {
      return InvalidArgument(op->name, " cannot be matched: it gives more than one tensor");
    }
    SKIFF_RETURN_IF_ERROR(CheckOpCall(pattern, *op, /*is_in_rewrite=*/true));
  } else if (!pattern.Is("||", 2)) {
    return InvalidArgument("a match holds only ops, names, constants and `||`");
  }
  for (const Expression& operand : pattern.operands) {
    if (operand.keyword == kOtherArguments && operand.kind != Expression::Kind::kName) {
      return InvalidArgument("`", kOtherArguments, "` takes a name");
    }
    SKIFF_RETURN_IF_ERROR(CheckPattern(operand, scope, catalog));
  }
  return absl::OkStatus();
}

absl::Status CheckRewrite(const RewriteSpec& rewrite, const Catalog& catalog, const Location& at) {
  Scope scope;
  const absl::StatusOr<Expression> pattern = ParsePattern(rewrite.match);
  const absl::Status matches =
      pattern.ok() ? CheckPattern(*pattern, scope, catalog) : pattern.status();
  if (!matches.ok()) return at.Error(matches.message());
  SKIFF_RETURN_IF_ERROR(CheckText(rewrite.when, scope, nullptr, at.Field("when")));
  const absl::StatusOr<Expression> replace = ParseExpression(rewrite.replace);
  return Located(
      replace.ok() ? Check(*replace, scope, &catalog, /*is_in_rewrite=*/true) : replace.status(),
      rewrite.replace, at.Field("replace"));
}

}  // namespace

absl::Status CheckExpressions(const OpSpec& op, const Catalog& catalog, const Location& at) {
  if (IndexOf<BuiltIn>(kBuiltIns, op.name) != kAbsent &&
      (catalog.base.empty() || IsReserved(op.name))) {
    return at.Field("type").Error("'", op.name, "' is a function of the expression language");
  }
  Scope scope;
  for (const OperandSpec& input : op.inputs) scope.emplace(input.name);
  for (const AttrSpec& attr : op.attrs) scope.emplace(attr.name);

  for (int i = 0; const OperandSpec& output : op.outputs) {
    const Location output_at = at.Field("def").Field("outputs", i++);
    for (const std::string_view rule :
         {output.rank_rule, output.dtype_rule, output.count, output.length_rule}) {
      SKIFF_RETURN_IF_ERROR(CheckText(rule, scope, nullptr, output_at));
    }
    if (output.shape.empty()) continue;
    SKIFF_RETURN_IF_ERROR(
        Located(NamedShapeRule::Parse(output.shape, op).status(), output.shape, output_at));
  }
  for (int i = 0; const CheckSpec& check : op.checks) {
    SKIFF_RETURN_IF_ERROR(CheckText(check.that, scope, nullptr, at.Field("check", i++)));
  }
  for (const std::string_view trait : {op.epilogue_channels, op.level_step}) {
    SKIFF_RETURN_IF_ERROR(CheckText(trait, scope, nullptr, at.Field("traits")));
  }
  SKIFF_RETURN_IF_ERROR(CheckSpellings(op, scope, catalog, at));
  for (int i = 0; const OnnxSpellingSpec& spelling : op.onnx) {
    SKIFF_RETURN_IF_ERROR(CheckOnnxSpelling(spelling, catalog, at.Field("onnx", i++)));
  }
  if (!op.stand_in.empty()) {
    SKIFF_RETURN_IF_ERROR(CheckGiveOutputs(op.stand_in, op, scope, catalog, at.Field("stand_in")));
  }
  SKIFF_RETURN_IF_ERROR(CheckGradient(op, scope, catalog, at.Field("gradient")));

  for (int i = 0; const RewriteSpec& rewrite : op.rewrites) {
    SKIFF_RETURN_IF_ERROR(CheckRewrite(rewrite, catalog, at.Field("rewrite", i++)));
  }
  if (!op.shape_only.empty() && catalog.Find(op.shape_only) == nullptr) {
    return at.Field("traits").Error("there is no op ", Quoted(op.shape_only));
  }

  if (op.body == Body::kComposite || !op.nodes.empty()) {
    return CheckComposite(op, scope, catalog, at.Field("composite"));
  }
  if (op.body == Body::kKernel) return absl::OkStatus();
  return Located(CheckFormula(op).status(), op.formula, at.Field("elementwise").Field("expr"));
}

}  // namespace skiff
