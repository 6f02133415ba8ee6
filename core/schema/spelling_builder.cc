#include "core/schema/spelling_builder.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/schema/names.h"
#include "core/schema/spec_builder.h"
#include "core/schema/writing_builder.h"

namespace skiff {
namespace {

using Names = std::vector<std::string_view>;

Names PirOperands(const schema::Spelling& spelling, const OpSpec& op) {
  Names operands(spelling.operands().begin(), spelling.operands().end());
  if (!operands.empty()) return operands;
  for (const OperandSpec& input : op.inputs) operands.push_back(input.name);
  for (const AttrSpec& attr : op.attrs) {
    if (attr.tensor) operands.push_back(attr.name);
  }
  return operands;
}

Names PirResults(const schema::Spelling& spelling, const OpSpec& op) {
  Names results(spelling.results().begin(), spelling.results().end());
  if (!results.empty()) return results;
  for (const OperandSpec& output : op.outputs) results.push_back(output.name);
  return results;
}

ForeignAttrSpec BuildForeignAttr(const schema::AttrDef& attr, SpecStorage& storage) {
  const auto text = [&](const schema::Literal& literal) {
    const bool is_list =
        attr.type() == schema::AttrDef::INTS || attr.type() == schema::AttrDef::FLOATS;
    return storage.Keep(LiteralText(literal, is_list));
  };
  return {.name = attr.name(),
          .default_value = attr.has_default_() ? text(attr.default_()) : "",
          .only = attr.has_only() ? text(attr.only()) : ""};
}

absl::StatusOr<std::vector<BindingSpec>> BuildBindings(const schema::Spelling& spelling,
                                                       Format format, const OpSpec& op,
                                                       const Location& at, SpecStorage& storage) {
  Names parameters;
  std::vector<BindingSpec> bindings;
  const auto add = [&](std::string_view name, bool is_operand) {
    const bool camel = is_operand && format == Format::kPdmodel;
    parameters.push_back(name);
    bindings.push_back({.from = storage.Keep(Names{camel ? storage.Keep(CamelCase(name)) : name})});
  };
  for (const OperandSpec& input : op.inputs) add(input.name, true);
  for (const AttrSpec& attr : op.attrs) add(attr.name, false);
  for (const OperandSpec& output : op.outputs) add(output.name, true);

  for (int i = 0; i < spelling.bind_size(); ++i) {
    const schema::Spelling::Binding& bind = spelling.bind(i);
    const auto parameter = std::ranges::find(parameters, bind.name());
    if (parameter == parameters.end()) {
      return at.Field("bind", i).Error("the op has no input, attribute or output ",
                                       Quoted(bind.name()));
    }
    BindingSpec& binding = bindings[parameter - parameters.begin()];
    if (!bind.from().empty()) binding.from = storage.KeepNames(bind.from());
    binding.value = bind.value();
    if (bind.has_default_()) {
      const int attr = IndexOf(op.attrs, bind.name());
      if (attr == kAbsent) return at.Field("bind", i).Error("only an attribute has a default");
      binding.default_value =
          storage.Keep(LiteralText(bind.default_(), IsList(op.attrs[attr].kind)));
    }
  }
  return bindings;
}

absl::StatusOr<SpellingSpec> BuildSpelling(const schema::Spelling& spelling, Format format,
                                           const schema::OpDef& def, const OpSpec& op,
                                           const Location& at, SpecStorage& storage) {
  SpellingSpec spec{.format = format,
                    .type = spelling.has_type() ? spelling.type() : op.name,
                    .when = spelling.when(),
                    .declares_scalar_rank = spelling.declares_scalar_rank(),
                    .declares_array = spelling.declares_array(),
                    .lod = spelling.lod()};
  // What precedes a dot is the kind of operand that the spelling is for.
  if (!IsIdentifier(spec.type.substr(spec.type.find('.') + 1)))
    return at.Error(Quoted(spec.type), " cannot be an op's type");
  SKIFF_ASSIGN_OR_RETURN(auto bindings, BuildBindings(spelling, format, op, at, storage));
  spec.bindings = storage.Keep(std::move(bindings));
  if (format == Format::kPir) {
    if (spec.declares_array) return at.Error("only a legacy spelling has `declares_array`");
    spec.operands = storage.Keep(PirOperands(spelling, op));
    spec.results = storage.Keep(PirResults(spelling, op));
  } else if (!spelling.operands().empty() || !spelling.results().empty()) {
    return at.Error("only a PIR spelling has `operands` and `results`");
  }

  std::vector<ForeignAttrSpec> foreign;
  for (const auto* attrs : {&def.extra().attrs(), &spelling.attrs()}) {
    for (const schema::AttrDef& attr : *attrs) foreign.push_back(BuildForeignAttr(attr, storage));
  }
  spec.foreign_attrs = storage.Keep(std::move(foreign));

  std::set<std::string_view> known(spec.operands.begin(), spec.operands.end());
  known.insert(spelling.ignored_inputs().begin(), spelling.ignored_inputs().end());
  for (const schema::VarDef& input : def.extra().inputs()) known.insert(input.name());
  for (const ForeignAttrSpec& attr : spec.foreign_attrs) known.insert(attr.name);
  for (const BindingSpec& binding : spec.bindings.first(op.inputs.size() + op.attrs.size())) {
    known.insert(binding.from.begin(), binding.from.end());
  }
  spec.known_names = storage.KeepNames(known);
  return spec;
}

}  // namespace

absl::StatusOr<absl::Span<const SpellingSpec>> BuildSpellings(const schema::OpDef& def,
                                                              const OpSpec& op, const Location& at,
                                                              SpecStorage& storage) {
  std::vector<SpellingSpec> spellings;
  const auto add = [&](const schema::Spelling& spelling, Format format, const Location& where) {
    const bool is_first = spellings.empty() || spellings.back().format != format;
    SKIFF_ASSIGN_OR_RETURN(SpellingSpec spec,
                           BuildSpelling(spelling, format, def, op, where, storage));
    if ((is_first || spelling.has_write()) && spelling.write().when() != "false") {
      SKIFF_ASSIGN_OR_RETURN(spec.writing, BuildWriting(spelling, spec, def, op, where, storage));
    }
    spellings.push_back(spec);
    return absl::OkStatus();
  };
  for (int i = 0; i < def.legacy_size(); ++i) {
    SKIFF_RETURN_IF_ERROR(add(def.legacy(i), Format::kPdmodel, at.Field("legacy", i)));
  }
  for (int i = 0; i < def.pir_size(); ++i) {
    SKIFF_RETURN_IF_ERROR(add(def.pir(i), Format::kPir, at.Field("pir", i)));
  }
  if (def.pir().empty() && !op.internal) {
    SKIFF_RETURN_IF_ERROR(add(schema::Spelling::default_instance(), Format::kPir, at));
  }
  return storage.Keep(std::move(spellings));
}

}  // namespace skiff
