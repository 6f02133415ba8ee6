#include "core/schema/writing_builder.h"

#include <algorithm>
#include <vector>

#include "core/base/text.h"
#include "core/schema/spec_builder.h"

namespace skiff {
namespace {

using schema::AttrDef;
using schema::Writing;

bool Contains(const auto& names, const auto& name) {
  return std::ranges::find(names, name) != names.end();
}

// PIR has no scalars of either kind, and .pdmodel files have no lists of them.
StoredType StoredTypeOf(AttrDef::Type type, Format format) {
  if (type == AttrDef::SCALARS) return StoredType::kFloat64s;
  if (type == AttrDef::SCALAR && format == Format::kPir) return StoredType::kFloat64;
  return static_cast<StoredType>(type);
}

bool CanBeWritten(StoredType type, Format format) {
  using enum StoredType;
  if (type == kIntArray || type == kPlace) return format == Format::kPir;
  return !Contains(std::array{kBooleans, kBlock, kBlocks, kVar, kVars}, type);
}

class WritingBuilder {
 public:
  WritingBuilder(const schema::Spelling& spelling, const SpellingSpec& spec,
                 const schema::OpDef& def, const OpSpec& op, SpecStorage& storage)
      : spelling_(spelling),
        writing_(spelling.write()),
        spec_(spec),
        def_(def),
        op_(op),
        storage_(storage) {}

  absl::StatusOr<WritingSpec> Build() {
    SKIFF_RETURN_IF_ERROR(CheckNames());
    for (size_t i = 0; i < op_.inputs.size(); ++i) AddInput(op_.inputs[i], spec_.bindings[i]);
    for (int i = 0; i < std::ssize(op_.attrs); ++i) {
      AddAttr(def_.def().attrs(i), spec_.bindings[op_.inputs.size() + i]);
    }
    for (const Writing::Field& field : writing_.field()) {
      if (!field.has_name()) Add({.value = "none"}, &field);
    }
    for (const AttrDef& attr : spelling_.attrs()) AddForeignAttr(attr);
    for (const FieldSpec& field : fields_) {
      if (field.attr.empty() || CanBeWritten(field.type, spec_.format)) continue;
      return InvalidArgument("attribute '", field.attr, "' cannot be written with that type");
    }
    if (is_pir()) ArrangeOperands();
    return WritingSpec{writing_.when(), storage_.Keep(std::move(fields_)),
                       storage_.Keep(BuildResults()), storage_.KeepNames(writing_.lacks()),
                       writing_.custom()};
  }

 private:
  bool is_pir() const { return spec_.format == Format::kPir; }
  bool Lacks(std::string_view name) const { return Contains(writing_.lacks(), name); }

  absl::Status CheckNames() const {
    const auto is_parameter = [&](std::string_view name) {
      return IndexOf(op_.inputs, name) != kAbsent || IndexOf(op_.attrs, name) != kAbsent;
    };
    for (const std::string& name : writing_.lacks()) {
      if (is_parameter(name) || IndexOf(op_.outputs, name) != kAbsent) continue;
      return InvalidArgument("the op has no input, attribute or output ", Quoted(name));
    }
    for (const Writing::Field& field : writing_.field()) {
      if (field.has_name() && !is_parameter(field.name())) {
        return InvalidArgument("the op has no input or attribute ", Quoted(field.name()));
      }
      if (!field.has_name() && field.has_attr() != field.has_type()) {
        return InvalidArgument("a further attribute needs both `attr` and `type`");
      }
    }
    return absl::OkStatus();
  }

  const Writing::Field* Given(std::string_view name) const {
    const auto found = std::ranges::find(writing_.field(), name, &Writing::Field::name);
    return found == writing_.field().end() ? nullptr : &*found;
  }

  void Add(FieldSpec field, const Writing::Field* given) {
    if (given != nullptr) {
      if (given->has_value()) field.value = given->value();
      if (given->has_attr()) field.attr = given->attr();
      if (given->has_type()) field.type = StoredTypeOf(given->type(), spec_.format);
      if (given->has_slot()) field.slot = given->slot();
      if (given->has_list_slot()) field.list_slot = given->list_slot();
      field.dtype = given->dtype();
    }
    if (!field.attr.empty() || !field.slot.empty() || !field.list_slot.empty())
      fields_.push_back(field);
  }

  void AddInput(const OperandSpec& input, const BindingSpec& binding) {
    if (Lacks(input.name)) return;
    FieldSpec field{.value = input.name};
    (input.list ? field.list_slot : field.slot) = binding.from.front();
    Add(field, Given(input.name));
  }

  void AddAttr(const AttrDef& attr, const BindingSpec& binding) {
    const Writing::Field* given = Given(attr.name());
    const std::string_view stored = binding.from.back();
    const bool is_operand = Contains(spec_.operands, stored);
    if (is_operand && (Lacks(attr.name()) || (given != nullptr && given->has_type()))) {
      no_operands_.push_back(stored);
    }
    if (Lacks(attr.name())) return;
    FieldSpec field{.value = attr.name()};
    if (is_operand && !Contains(no_operands_, stored)) {
      field.slot = stored;
      if (IsList(op_.attrs[IndexOf(op_.attrs, attr.name())].kind)) field.list_slot = stored;
    } else {
      field.attr = stored;
      field.type = StoredTypeOf(attr.type(), spec_.format);
    }
    Add(field, given);
  }

  void AddForeignAttr(const AttrDef& attr) {
    const schema::Literal& literal = attr.has_only() ? attr.only() : attr.default_();
    if (!(attr.has_only() || attr.has_default_()) ||
        std::ranges::count(fields_, attr.name(), &FieldSpec::attr) > 0) {
      return;
    }
    using enum StoredType;
    const StoredType type = !literal.b().empty()   ? kBoolean
                            : !literal.i().empty() ? kInt
                            : !literal.f().empty() ? kFloat
                                                   : kString;
    fields_.push_back({storage_.Keep(LiteralText(literal, /*is_list=*/false)), attr.name(), type});
  }

  // Puts the operands first and in order, with an absent one for each that the op does not have.
  void ArrangeOperands() {
    std::vector<FieldSpec> arranged;
    for (const std::string_view operand : spec_.operands) {
      if (Contains(no_operands_, operand)) continue;
      const auto found = std::ranges::find_if(fields_, [&](const FieldSpec& field) {
        return field.slot == operand || field.list_slot == operand;
      });
      arranged.push_back(found != fields_.end() ? *found
                                                : FieldSpec{.value = "none", .slot = operand});
    }
    std::ranges::copy_if(fields_, std::back_inserter(arranged),
                         [](const FieldSpec& field) { return !field.attr.empty(); });
    fields_ = std::move(arranged);
  }

  std::vector<ResultSpec> BuildResults() const {
    std::vector<ResultSpec> results;
    const auto named = [&](std::string_view name) -> ResultSpec& {
      const auto found = std::ranges::find(results, name, &ResultSpec::name);
      return found != results.end() ? *found : results.emplace_back(name);
    };
    for (const std::string_view name : spec_.results) named(name);
    for (int i = 0; const BindingSpec& binding : spec_.bindings.last(op_.outputs.size())) {
      if (!Lacks(op_.outputs[i].name)) named(binding.from.front()).output = i;
      ++i;
    }
    for (const Writing::Result& given : writing_.result()) {
      ResultSpec& result = named(given.name());
      result = {given.name(),  result.output,    given.dtype(),
                given.count(), given.is_array(), given.overwrites()};
    }
    return results;
  }

  const schema::Spelling& spelling_;
  const Writing& writing_;
  const SpellingSpec& spec_;
  const schema::OpDef& def_;
  const OpSpec& op_;
  SpecStorage& storage_;
  std::vector<FieldSpec> fields_;
  // Tensor attributes that the reader would take as operands, but that PIR has as attributes.
  std::vector<std::string_view> no_operands_;
};

}  // namespace

absl::StatusOr<const WritingSpec*> BuildWriting(const schema::Spelling& spelling,
                                                const SpellingSpec& spec, const schema::OpDef& def,
                                                const OpSpec& op, const Location& at,
                                                SpecStorage& storage) {
  const absl::StatusOr<WritingSpec> writing =
      WritingBuilder(spelling, spec, def, op, storage).Build();
  if (!writing.ok()) return at.Field("write").Error(writing.status().message());
  return storage.Keep(std::vector{*writing}).data();
}

}  // namespace skiff
