#include "core/schema/spec_builder.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/ops/attribute_checker.h"
#include "core/ops/epilogue_arguments.h"
#include "core/schema/names.h"
#include "core/schema/onnx_spelling_builder.h"
#include "core/schema/spelling_builder.h"

namespace skiff {
namespace {

using schema::AttrDef;
using schema::VarDef;

std::optional<AttrKind> KindOf(const AttrDef& attr) {
  if (!attr.has_type()) return std::nullopt;
  switch (attr.type()) {
    case AttrDef::BOOLEAN:
      return AttrKind::kBool;
    case AttrDef::INT:
    case AttrDef::LONG:
      return AttrKind::kInt;
    case AttrDef::FLOAT:
    case AttrDef::FLOAT64:
      return AttrKind::kFloat;
    case AttrDef::SCALAR:
      return AttrKind::kScalar;
    case AttrDef::STRING:
      return attr.allowed().empty() ? AttrKind::kString : AttrKind::kEnum;
    case AttrDef::DTYPE:
      return AttrKind::kDataType;
    case AttrDef::BOOLEANS:
    case AttrDef::INTS:
    case AttrDef::LONGS:
      return AttrKind::kInts;
    case AttrDef::FLOATS:
    case AttrDef::FLOAT64S:
      return AttrKind::kFloats;
    case AttrDef::SCALARS:
      return AttrKind::kScalars;
    case AttrDef::STRINGS:
      return AttrKind::kStrings;
    default:
      return std::nullopt;
  }
}

class SpecBuilder {
 public:
  SpecBuilder(const schema::OpDef& def, const Location& at, const Enums& enums,
              SpecStorage& storage)
      : def_(def), at_(at), enums_(enums), storage_(storage) {}

  absl::StatusOr<OpSpec> Build() {
    if (!IsSnakeCase(def_.type())) return at_.Field("type").Error("`type` must be in snake_case");
    if (def_.summary().empty()) return at_.Error("the op needs a `summary`");
    op_.name = def_.type();
    op_.summary = def_.summary();
    op_.description = def_.description();
    SKIFF_RETURN_IF_ERROR(BuildSignature());
    SKIFF_RETURN_IF_ERROR(BuildTraits());
    SKIFF_RETURN_IF_ERROR(BuildBody());
    op_.stand_in = storage_.KeepNames(def_.stand_in().nodes());
    op_.gradient = storage_.KeepNames(def_.gradient().nodes());
    op_.rewrites = BuildRewrites();
    SKIFF_ASSIGN_OR_RETURN(op_.spellings, BuildSpellings(def_, op_, at_, storage_));
    SKIFF_ASSIGN_OR_RETURN(op_.onnx, BuildOnnxSpellings(def_, op_, at_, storage_));
    SKIFF_RETURN_IF_ERROR(CheckExamples());
    return op_;
  }

 private:
  absl::Status BuildSignature() {
    const schema::Desc& desc = def_.def();
    const Location at = at_.Field("def");
    if (desc.outputs().empty()) return at.Error("the op needs an output");
    std::vector<OperandSpec> inputs(desc.inputs_size());
    std::vector<AttrSpec> attrs(desc.attrs_size());
    std::vector<OperandSpec> outputs(desc.outputs_size());
    for (int i = 0; i < desc.inputs_size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(inputs[i], BuildOperand(desc.inputs(i), at.Field("inputs", i)));
    }
    op_.inputs = storage_.Keep(std::move(inputs));
    for (int i = 0; i < desc.attrs_size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(attrs[i], BuildAttr(desc.attrs(i), at.Field("attrs", i)));
    }
    op_.attrs = storage_.Keep(std::move(attrs));
    for (int i = 0; i < desc.outputs_size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(outputs[i], BuildOperand(desc.outputs(i), at.Field("outputs", i)));
      SKIFF_RETURN_IF_ERROR(CheckOutput(outputs[i], at.Field("outputs", i)));
    }
    op_.outputs = storage_.Keep(std::move(outputs));
    return absl::OkStatus();
  }

  absl::Status ClaimName(const std::string& name, const Location& at) {
    if (!IsSnakeCase(name)) return at.Error(Quoted(name), " must be in snake_case");
    if (!names_.insert(CamelCase(name)).second) return at.Error(Quoted(name), " is used twice");
    return absl::OkStatus();
  }

  absl::StatusOr<OperandSpec> BuildOperand(const VarDef& var, const Location& at) {
    SKIFF_RETURN_IF_ERROR(ClaimName(var.name(), at));
    OperandSpec operand{.name = var.name(),
                        .doc = var.doc(),
                        .list = var.list(),
                        .rank = var.has_rank() ? var.rank() : kUnknownRank,
                        .optional = var.optional(),
                        .use = static_cast<Use>(var.use()),
                        .packed = std::ranges::count(def_.kernel().packs(), var.name()) > 0,
                        .shape = var.shape(),
                        .rank_rule = var.rank_rule(),
                        .dtype_rule = var.dtype_rule(),
                        .count = var.count(),
                        .length_rule = var.length_rule()};
    if (var.rank() < 0 || var.rank() > kMaxRank) return at.Error("`rank` must be 0 to ", kMaxRank);
    if (var.dtype() == "ANY") {
      operand.dtypes = DataTypeSet::All();
      return operand;
    }
    if (schema::DataType fixed{}; schema::DataType_Parse(var.dtype(), &fixed)) {
      operand.dtypes = {static_cast<DataType>(fixed)};
      return operand;
    }
    for (int i = 0; i < def_.type_var_size(); ++i) {
      const schema::TypeVar& type_var = def_.type_var(i);
      if (type_var.name() != var.dtype()) continue;
      operand.type_var = i;
      operand.dtypes = DataTypesOf(type_var.allowed());
      return operand;
    }
    return at.Error("the dtype of '", var.name(), "' is ", Quoted(var.dtype()),
                    ", which is neither a type variable nor a DataType");
  }

  absl::Status CheckOutput(const OperandSpec& output, const Location& at) const {
    if (output.optional) return at.Error("an output cannot be optional");
    if (!output.length_rule.empty() && output.rank != 1) {
      return at.Error("only an output of rank 1 has a `length_rule`");
    }
    if (output.list && output.count.empty()) return at.Error("a list output needs a `count`");
    const bool follows_input = std::ranges::any_of(op_.inputs, [&](const OperandSpec& input) {
      return input.type_var == output.type_var && !input.optional;
    });
    const bool is_open =
        output.type_var == kAbsent ? output.dtypes == DataTypeSet::All() : !follows_input;
    if (is_open && output.dtype_rule.empty()) {
      return at.Error("no required input decides the dtype of '", output.name,
                      "', so it needs a `dtype_rule`");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<AttrSpec> BuildAttr(const AttrDef& def, const Location& at) {
    SKIFF_RETURN_IF_ERROR(ClaimName(def.name(), at));
    const std::optional<AttrKind> kind = KindOf(def);
    if (!kind) return at.Error("attribute '", def.name(), "' needs a `type` that holds values");
    AttrSpec attr{.name = def.name(),
                  .doc = def.doc(),
                  .kind = *kind,
                  .enum_name = def.enum_(),
                  .lengths = storage_.Keep(Ints(def.length().begin(), def.length().end())),
                  .tensor = def.tensor(),
                  .role = static_cast<AttrRole>(def.role())};
    if (def.has_min()) attr.min = def.min();
    if (def.has_max()) attr.max = def.max();
    if (attr.min > attr.max) return at.Error("`min` is above `max`");
    if (!attr.lengths.empty() && !IsList(*kind)) return at.Error("only a list has a `length`");
    if (!def.allowed().empty() || def.has_enum_()) {
      SKIFF_ASSIGN_OR_RETURN(attr.allowed, BuildEnumerators(def, at));
    }
    if (def.has_default_()) {
      attr.default_value = storage_.Keep(LiteralText(def.default_(), IsList(*kind)));
      const absl::Status checked = CheckAttribute(attr, {}).status();
      if (!checked.ok()) return at.Error("by default, ", checked.message());
    }
    return attr;
  }

  absl::StatusOr<absl::Span<const Enumerator>> BuildEnumerators(const AttrDef& def,
                                                                const Location& at) {
    if (KindOf(def) != AttrKind::kEnum || !IsIdentifier(def.enum_())) {
      return at.Error("`allowed` values go together with type STRING and the name of an `enum`");
    }
    const std::vector<std::string>& all = enums_.at(def.enum_());
    std::vector<Enumerator> enumerators;
    for (const std::string& value : def.allowed()) {
      if (!IsIdentifier(value)) return at.Error(Quoted(value), " cannot name an enumerator");
      if (std::ranges::count(all, CamelCase(value), CamelCase) > 1) {
        return at.Error("enum ", def.enum_(), " has '", value, "' in two spellings");
      }
      enumerators.push_back({static_cast<int>(std::ranges::find(all, value) - all.begin()), value});
    }
    return storage_.Keep(std::move(enumerators));
  }

  // The index of the input that a field names; kAbsent if the field is empty.
  absl::StatusOr<int> InputNamed(std::string_view name, const Location& at) const {
    const int index = IndexOf(op_.inputs, name);
    if (index == kAbsent && !name.empty()) return at.Error("there is no input ", Quoted(name));
    return index;
  }

  absl::Status BuildTraits() {
    const schema::Traits& traits = def_.traits();
    const Location at = at_.Field("traits");
    SKIFF_ASSIGN_OR_RETURN(op_.view_of, InputNamed(traits.view_of(), at));
    SKIFF_ASSIGN_OR_RETURN(op_.in_place, InputNamed(traits.in_place(), at));
    SKIFF_ASSIGN_OR_RETURN(op_.class_scores, InputNamed(traits.class_scores(), at));
    op_.data_dependent_shape = traits.data_dependent_shape();
    op_.random = traits.random();
    op_.side_effects = traits.side_effects();
    op_.uses_arrays = traits.uses_arrays();
    op_.internal = traits.internal();
    op_.shape_only = traits.shape_only();
    op_.level_step = traits.level_step();
    op_.epilogue_channels = traits.epilogue_channels();
    if (!op_.epilogue_channels.empty()) {
      for (const auto input : {epilogue::kGain, epilogue::kBias, epilogue::kResidual}) {
        SKIFF_RETURN_IF_ERROR(InputNamed(input, at).status());
      }
      for (const auto attr : {epilogue::kRamp, epilogue::kTail, epilogue::kTailAttrs}) {
        if (IndexOf(op_.attrs, attr) == kAbsent) return at.Error("no attribute '", attr, "'");
      }
    }
    op_.checks = BuildChecks(def_.check(), storage_);
    return absl::OkStatus();
  }

  absl::Status BuildBody() {
    if (def_.has_elementwise() == (def_.has_composite() || def_.has_kernel())) {
      return at_.Error(
          "the op needs a body: `elementwise` alone, or `composite`, `kernel` or both of those");
    }
    if (def_.has_elementwise()) return BuildElementwise(at_.Field("elementwise"));
    op_.body = def_.has_kernel() ? Body::kKernel : Body::kComposite;
    op_.nodes = storage_.KeepNames(def_.composite().nodes());
    return def_.has_kernel() ? CheckKernel() : absl::OkStatus();
  }

  absl::Status CheckKernel() const {
    for (const std::string& name : def_.kernel().packs()) {
      SKIFF_RETURN_IF_ERROR(InputNamed(name, at_.Field("kernel")).status());
    }
    if (std::ranges::any_of(op_.outputs, [&](const OperandSpec& output) {
          return output.shape.empty() != op_.outputs[0].shape.empty();
        })) {
      return at_.Field("def").Error("give a `shape` to every output or to none");
    }
    return absl::OkStatus();
  }

  absl::Span<const RewriteSpec> BuildRewrites() {
    std::vector<RewriteSpec> rewrites;
    for (const schema::Rewrite& rewrite : def_.rewrite()) {
      rewrites.push_back({rewrite.name(), static_cast<RewriteStage>(rewrite.stage()),
                          storage_.KeepNames(rewrite.match()), rewrite.when(), rewrite.replace(),
                          rewrite.despite_readers()});
    }
    return storage_.Keep(std::move(rewrites));
  }

  absl::Status BuildElementwise(const Location& at) {
    op_.body = Body::kElementwise;
    op_.formula = def_.elementwise().expr();
    SKIFF_ASSIGN_OR_RETURN(op_.divisor, InputNamed(def_.elementwise().divisor(), at));
    if (def_.type_var_size() != 1 || op_.outputs.size() != 1 ||
        std::ranges::count(op_.inputs, 0, &OperandSpec::type_var) == 0) {
      return at.Error("an element-wise op has one type variable, an input of it, and one output");
    }
    for (const auto operands : {op_.inputs, op_.outputs}) {
      for (const OperandSpec& operand : operands) {
        const bool typed = operand.type_var == 0 || operand.dtypes == DataTypeSet{DataType::kBool};
        if (operand.list || operand.optional || operand.use != Use::kValues ||
            !operand.dtype_rule.empty() || !typed) {
          return at.Error("'", operand.name, "' must be one tensor, of the type variable or BOOL");
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckExamples() const {
    for (int i = 0; i < def_.example_size(); ++i) {
      const schema::Example& example = def_.example(i);
      const Location at = at_.Field("example", i);
      if (example.expect().empty() && !example.has_error())
        return at.Error("the example expects nothing");
      SKIFF_RETURN_IF_ERROR(CheckNames(example.input(), op_.inputs, "input", at));
      SKIFF_RETURN_IF_ERROR(CheckNames(example.attr(), op_.attrs, "attribute", at));
      SKIFF_RETURN_IF_ERROR(CheckNames(example.expect(), op_.outputs, "output", at));
    }
    return absl::OkStatus();
  }

  static absl::Status CheckNames(const auto& values, const auto& specs, std::string_view kind,
                                 const Location& at) {
    for (const schema::Example::Value& value : values) {
      if (IndexOf(specs, value.name()) == kAbsent) {
        return at.Error("there is no ", kind, " ", Quoted(value.name()));
      }
    }
    return absl::OkStatus();
  }

  const schema::OpDef& def_;
  const Location& at_;
  const Enums& enums_;
  SpecStorage& storage_;
  OpSpec op_;
  std::set<std::string> names_;
};

}  // namespace

absl::StatusOr<OpSpec> BuildSpec(const schema::OpDef& def, const Location& location,
                                 const Enums& enums, SpecStorage& storage) {
  return SpecBuilder(def, location, enums, storage).Build();
}

absl::Span<const CheckSpec> BuildChecks(
    const google::protobuf::RepeatedPtrField<schema::Check>& stated, SpecStorage& storage) {
  std::vector<CheckSpec> checks;
  for (const schema::Check& check : stated) {
    checks.push_back({check.that(), check.message(), check.unimplemented()});
  }
  return storage.Keep(std::move(checks));
}

DataTypeSet DataTypesOf(absl::Span<const int> listed) {
  DataTypeSet dtypes = listed.empty() ? DataTypeSet::All() : DataTypeSet();
  for (const int dtype : listed) dtypes.insert(static_cast<DataType>(dtype));
  return dtypes;
}

std::string LiteralText(const schema::Literal& literal, bool is_list) {
  Strings members;
  for (const double real : literal.f()) members.push_back(ToString(Argument(real)));
  for (const int64_t integer : literal.i()) members.push_back(ToString(Argument(integer)));
  for (const bool flag : literal.b()) members.push_back(ToString(Argument(flag)));
  for (const std::string& text : literal.s()) members.push_back(ToString(Argument(text)));
  if (is_list || members.size() > 1) return absl::StrCat("[", absl::StrJoin(members, ", "), "]");
  return members.empty() ? "none" : members[0];
}

}  // namespace skiff
