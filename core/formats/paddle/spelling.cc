#include "core/formats/paddle/spelling.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/formats/common/limits.h"
#include "core/formats/paddle/import_block.h"
#include "core/tensor/lod.h"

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
    if (SpelledView::Answers(function)) return view_.Call(function, operands);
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

// An op on complex numbers, or on a sparse table, is spelled with that word before its type.
std::string SpelledType(const StoredProgram& program, const StoredOp& stored) {
  using enum Declaration::Kind;
  if (!ControlFlowName(program.format, stored.type).empty()) return stored.type;
  for (const StoredSlot& slot : stored.inputs) {
    for (const std::string& variable : slot.variables) {
      if (program.Declares(variable, kComplex)) return "complex." + stored.type;
      if (program.Declares(variable, kSparseTable)) return "sparse." + stored.type;
    }
  }
  return stored.type;
}

void AddToCensus(const StoredProgram& program, const StoredBlock& block, OpCensus& census) {
  for (const StoredOp& op : block.ops) {
    const std::optional<SpellingMatch> match = MatchOp(program, op);
    OpTally& tally =
        census[{SpelledType(program, op),
                match ? match->spelled.op->name : ControlFlowName(program.format, op.type)}];
    ++tally.count;
    if (match) {
      tally.refusal.Update(SpelledView(program, op, *match->spelled.spelling).CheckAllIsKnown());
    }
    for (const StoredBlock& inner : op.blocks) AddToCensus(program, inner, census);
  }
}

// `names` are those that a PIR spelling gives the slots, by position.
const Strings* FindSlot(const std::vector<StoredSlot>& slots, NameList names,
                        std::string_view name) {
  for (size_t i = 0; i < slots.size(); ++i) {
    const std::string_view slot_name = i < names.size() ? names[i] : slots[i].name;
    if (slot_name == name && !slots[i].variables.empty()) return &slots[i].variables;
  }
  return nullptr;
}

// The variables of one slot, as the file declares them.
class DeclaredSlot {
 public:
  using Kind = Declaration::Kind;

  DeclaredSlot(const Declarations& declarations, absl::Span<const std::string> variables)
      : declarations_(declarations), variables_(variables) {}

  bool Holds(Kind kind) const { return variables_.size() == 1 && Is(0, kind); }

  Ints Vocabularies() const {
    Ints positions;
    for (int64_t i = 0; i < std::ssize(variables_); ++i) {
      if (Is(i, Kind::kVocabulary)) positions.push_back(i);
    }
    return positions;
  }

  // In a graph, a vocabulary is the bytes of its record.
  absl::StatusOr<Strings> DataTypes() const {
    Strings dtypes;
    for (const std::string& name : variables_) {
      const Declaration* declared = FindDeclaration(declarations_, name);
      if (declared == nullptr) return DataLoss("variable ", Quoted(name), " is not declared");
      const std::optional<DataType> dtype =
          declared->kind == Kind::kVocabulary ? DataType::kUint8 : declared->dtype;
      if (!dtype) {
        return Unimplemented("variable ", Quoted(name), " is no dense tensor of a supported dtype");
      }
      dtypes.emplace_back(NameOf(*dtype));
    }
    return dtypes;
  }

  absl::StatusOr<Ints> LodOwners() const {
    Ints owners;
    for (int64_t i = 0; i < std::ssize(variables_); ++i) {
      if (!Is(i, Kind::kTensor)) continue;
      const auto levels = static_cast<uint32_t>(declarations_.at(variables_[i]).lod_level);
      SKIFF_RETURN_IF_ERROR(
          WithContext(CheckLimit(levels, kMaxLodLevels, "levels of LoD"), Quoted(variables_[i])));
      owners.insert(owners.end(), levels, i);
    }
    return owners;
  }

 private:
  bool Is(int64_t position, Kind kind) const {
    const Declaration* declared = FindDeclaration(declarations_, variables_[position]);
    return declared != nullptr && declared->kind == kind;
  }

  const Declarations& declarations_;
  absl::Span<const std::string> variables_;
};

}  // namespace

const Strings* SpelledView::Input(std::string_view name) const {
  return FindSlot(stored_.inputs, spelling_.operands, name);
}

const Strings* SpelledView::Output(std::string_view name) const {
  return FindSlot(stored_.outputs, spelling_.results, name);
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

bool SpelledView::Answers(std::string_view function) {
  constexpr auto kFunctions = std::to_array<std::string_view>(
      {"paddle_version", "writes", "holds_array", "holds_complex", "declared_dtypes",
       "declared_vocabularies", "declared_lod_owners"});
  return std::ranges::count(kFunctions, function) > 0;
}

absl::StatusOr<Argument> SpelledView::Call(std::string_view function,
                                           absl::Span<const CallOperand> operands) const {
  if (function == "paddle_version") return program_.paddle_version;
  const std::string_view name = AsText(operands[0].value).value_or("");
  if (function == "writes") return Output(name) != nullptr;

  const Strings* variables = Input(name) != nullptr ? Input(name) : Output(name);
  const DeclaredSlot slot(program_.declarations, variables != nullptr
                                                     ? absl::MakeConstSpan(*variables)
                                                     : absl::Span<const std::string>());
  if (function == "holds_array") return slot.Holds(Declaration::Kind::kArray);
  if (function == "holds_complex") return slot.Holds(Declaration::Kind::kComplex);
  if (function == "declared_vocabularies") return slot.Vocabularies();
  if (function == "declared_dtypes") return slot.DataTypes();
  return slot.LodOwners();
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

std::optional<SpellingMatch> MatchOp(const StoredProgram& program, const StoredOp& stored) {
  const std::string spelled_type = SpelledType(program, stored);
  std::string_view type = spelled_type;
  const bool is_pir = program.format == Format::kPir;
  if (const auto spelled = Choose(program, type, stored)) {
    // A listed name tells nothing: `batch_norm_` keeps its input, and `array_pop` does not.
    const SpellingSpec& spelling = *spelled->spelling;
    return SpellingMatch{*spelled,
                         is_pir && std::ranges::count(spelling.operands, spelling.results[0]) > 0};
  }
  if (!is_pir || !type.ends_with('_')) return std::nullopt;
  type.remove_suffix(1);
  if (const auto spelled = Choose(program, type, stored)) return SpellingMatch{*spelled, true};
  return std::nullopt;
}

OpCensus CountOps(const StoredProgram& program) {
  OpCensus census;
  AddToCensus(program, program.body, census);
  return census;
}

}  // namespace skiff
