#include "core/schema/onnx_spelling_builder.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "core/ops/evaluate.h"
#include "core/schema/names.h"
#include "core/schema/spec_builder.h"

namespace skiff {
namespace {

using Texts = google::protobuf::RepeatedPtrField<std::string>;
using Operands = std::vector<OnnxOperandSpec>;

absl::StatusOr<Operands> BuildOperands(const Texts& texts, absl::Span<const OperandSpec> own,
                                       const Location& at) {
  Operands operands;
  for (std::string_view name : texts) {
    if (!operands.empty() && operands.back().list) return at.Error("only the last may end in `*`");
    const bool optional = absl::ConsumeSuffix(&name, "?");
    const bool list = absl::ConsumeSuffix(&name, "*");
    if (!IsIdentifier(name)) return at.Error(Quoted(name), " cannot be a name");
    operands.push_back({name, optional, list});
  }
  if (!texts.empty()) return operands;
  for (const OperandSpec& operand : own) {
    operands.push_back({operand.name, operand.optional, operand.list});
  }
  return operands;
}

absl::StatusOr<ForeignAttrSpec> BuildAttr(std::string_view text, const Location& at) {
  const std::pair<std::string_view, std::string_view> sides =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  const ForeignAttrSpec attr{absl::StripAsciiWhitespace(sides.first),
                             absl::StripAsciiWhitespace(sides.second)};
  const bool is_sound = IsIdentifier(attr.name) &&
                        (attr.default_value.empty() || EvaluateConstant(attr.default_value).ok());
  if (is_sound) return attr;
  return at.Error(Quoted(text), " is neither a name nor `name = constant`");
}

// "out = op(x = x, alpha = alpha)".
std::string CallByName(const OpSpec& op, const OnnxSpellingSpec& spelling) {
  Strings arguments;
  const auto pass = [&](const auto& own) {
    if (IndexOf(spelling.inputs, own.name) != kAbsent ||
        IndexOf(spelling.attrs, own.name) != kAbsent) {
      arguments.push_back(absl::StrCat(own.name, " = ", own.name));
    }
  };
  std::ranges::for_each(op.inputs, pass);
  std::ranges::for_each(op.attrs, pass);
  Strings results;
  for (const OperandSpec& output : op.outputs) results.emplace_back(output.name);
  return absl::StrCat(absl::StrJoin(results, ", "), " = ", op.name, "(",
                      absl::StrJoin(arguments, ", "), ")");
}

absl::StatusOr<OnnxSpellingSpec> BuildSpelling(const schema::OnnxSpelling& stated, const OpSpec& op,
                                               const Location& at, SpecStorage& storage) {
  OnnxSpellingSpec spec{.type = stated.type(),
                        .since = stated.since(),
                        .until = stated.has_until() ? stated.until() : kAbsent,
                        .checks = BuildChecks(stated.check(), storage)};
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_.-:", c);
  };
  if (spec.type.empty() || !std::ranges::all_of(spec.type, is_plain)) {
    return at.Error(Quoted(spec.type), " cannot be an op's type");
  }
  if (spec.since < 1 || (stated.has_until() && spec.until < spec.since)) {
    return at.Error("the spelling holds in no opset");
  }
  SKIFF_ASSIGN_OR_RETURN(Operands inputs, BuildOperands(stated.inputs(), op.inputs, at));
  for (const std::string& name : stated.widens()) {
    const int index = IndexOf<OnnxOperandSpec>(inputs, name);
    if (index == kAbsent) return at.Error("there is no input ", Quoted(name));
    inputs[index].widens = true;
  }
  spec.inputs = storage.Keep(std::move(inputs));
  SKIFF_ASSIGN_OR_RETURN(Operands outputs, BuildOperands(stated.outputs(), op.outputs, at));
  spec.outputs = storage.Keep(std::move(outputs));
  std::vector<ForeignAttrSpec> attrs;
  for (const std::string& text : stated.attrs()) {
    SKIFF_ASSIGN_OR_RETURN(attrs.emplace_back(), BuildAttr(text, at));
  }
  spec.attrs = storage.Keep(std::move(attrs));
  spec.nodes = stated.nodes().empty()
                   ? storage.Keep(std::vector{storage.Keep(CallByName(op, spec))})
                   : storage.KeepNames(stated.nodes());
  return spec;
}

}  // namespace

absl::StatusOr<absl::Span<const OnnxSpellingSpec>> BuildOnnxSpellings(const schema::OpDef& def,
                                                                      const OpSpec& op,
                                                                      const Location& at,
                                                                      SpecStorage& storage) {
  std::vector<OnnxSpellingSpec> spellings;
  for (int i = 0; i < def.onnx_size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(spellings.emplace_back(),
                           BuildSpelling(def.onnx(i), op, at.Field("onnx", i), storage));
  }
  return storage.Keep(std::move(spellings));
}

}  // namespace skiff
