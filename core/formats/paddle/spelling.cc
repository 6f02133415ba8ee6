#include "core/formats/paddle/spelling.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/formats/paddle/import_block.h"

namespace skiff {
namespace {

// For `when`, which sees attributes and how many tensors each slot holds.
class Outline : public Environment {
 public:
  explicit Outline(SpelledView view) : view_(view) {}

  absl::StatusOr<Argument> Lookup(std::string_view name) override {
    if (const Strings* variables = view_.Input(name)) return ValueList(variables->size());
    return view_.Attribute(name);
  }

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    if (std::optional<Argument> answer = view_.Call(function, operands)) return *answer;
    if (function == "len") return LengthOf(operands[0].value).value_or(0);
    return Environment::Call(function, {});
  }

 private:
  SpelledView view_;
};

std::optional<SpelledOp> Choose(const StoredProgram& program, std::string_view type,
                                const StoredOp& stored) {
  for (const SpelledOp& candidate : FindSpellings(program.format, type)) {
    const SpellingSpec& spelling = *candidate.spelling;
    Outline outline({program, stored, spelling});
    if (spelling.when.empty() || IsTruthy(Evaluate(spelling.when, outline).value_or(false))) {
      return candidate;
    }
  }
  return std::nullopt;
}

void AddToCensus(const StoredProgram& program, const StoredBlock& block, OpCensus& census) {
  for (const StoredOp& op : block.ops) {
    const std::optional<Match> match = MatchOp(program, op);
    OpTally& tally = census[{
        op.type, match ? match->spelled.op->name : ControlFlowName(program.format, op.type)}];
    ++tally.count;
    if (match) {
      tally.refusal.Update(SpelledView(program, op, *match->spelled.spelling).CheckAllIsKnown());
    }
    for (const StoredBlock& inner : op.blocks) AddToCensus(program, inner, census);
  }
}

}  // namespace

const Strings* SpelledView::Input(std::string_view name) const {
  for (size_t i = 0; i < stored_.inputs.size(); ++i) {
    const StoredSlot& slot = stored_.inputs[i];
    const std::string_view slot_name =
        i < spelling_.operands.size() ? spelling_.operands[i] : slot.name;
    if (slot_name == name && !slot.variables.empty()) return &slot.variables;
  }
  return nullptr;
}

absl::StatusOr<Argument> SpelledView::Attribute(std::string_view name) const {
  for (const auto& [key, value] : stored_.attrs) {
    if (key == name) return value;
  }
  const int foreign = IndexOf(spelling_.foreign_attrs, name);
  if (foreign == kAbsent || spelling_.foreign_attrs[foreign].default_value.empty())
    return Argument();
  return EvaluateConstant(spelling_.foreign_attrs[foreign].default_value);
}

std::optional<Argument> SpelledView::Call(std::string_view function,
                                          absl::Span<const CallOperand> operands) const {
  if (function == "paddle_version") return program_.paddle_version;
  if (function != "writes") return std::nullopt;
  return std::ranges::any_of(stored_.outputs, [&](const StoredSlot& slot) {
    return slot.name == AsText(operands[0].value) && !slot.variables.empty();
  });
}

absl::Status SpelledView::CheckAllIsKnown() const {
  const auto is_known = [&](std::string_view name) {
    return std::ranges::binary_search(spelling_.known_names, name);
  };
  for (size_t i = spelling_.operands.size(); i < stored_.inputs.size(); ++i) {
    const StoredSlot& slot = stored_.inputs[i];
    if (slot.variables.empty() || is_known(slot.name)) continue;
    return Unimplemented("unknown input ", slot.name.empty() ? absl::StrCat(i) : Quoted(slot.name));
  }
  for (const auto& [name, value] : stored_.attrs) {
    if (!is_known(name) && !IsBookkeeping(name)) {
      return Unimplemented("unknown attribute ", Quoted(name));
    }
    const int foreign = IndexOf(spelling_.foreign_attrs, name);
    if (foreign == kAbsent || spelling_.foreign_attrs[foreign].only.empty()) continue;
    SKIFF_ASSIGN_OR_RETURN(const Argument only,
                           EvaluateConstant(spelling_.foreign_attrs[foreign].only));
    if (!AreEqual(value, only) && (IsTruthy(value) || IsTruthy(only))) {
      return Unimplemented("attribute ", Quoted(name), " is ", Printable(ToString(value)),
                           ", but only ", ToString(only), " is supported");
    }
  }
  return absl::OkStatus();
}

std::optional<Match> MatchOp(const StoredProgram& program, const StoredOp& stored) {
  std::string_view type = stored.type;
  const bool is_pir = program.format == Format::kPir;
  if (const auto spelled = Choose(program, type, stored)) {
    // A listed name tells nothing: `batch_norm_` keeps its input, and `array_pop` does not.
    const SpellingSpec& spelling = *spelled->spelling;
    return Match{*spelled,
                 is_pir && std::ranges::count(spelling.operands, spelling.results[0]) > 0};
  }
  if (!is_pir || !type.ends_with('_')) return std::nullopt;
  type.remove_suffix(1);
  if (const auto spelled = Choose(program, type, stored)) return Match{*spelled, true};
  return std::nullopt;
}

OpCensus CountOps(const StoredProgram& program) {
  OpCensus census;
  AddToCensus(program, program.body, census);
  return census;
}

}  // namespace skiff
