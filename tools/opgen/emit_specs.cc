#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/ops/expression.h"
#include "core/ops/writing_spec.h"
#include "schema/op_def.pb.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

// The designated initializers of one table row. Fields that have their defaults are left out.
class Row {
 public:
  Row& Raw(std::string_view field, std::string_view code) {
    if (!code.empty()) fields_.push_back(absl::StrCat(".", field, " = ", code));
    return *this;
  }
  Row& Text(std::string_view field, std::string_view text) {
    return Raw(field, text.empty() ? "" : CppString(text));
  }
  Row& Flag(std::string_view field, bool flag) { return Raw(field, flag ? "true" : ""); }
  Row& Index(std::string_view field, int index) {
    return Raw(field, index < 0 ? "" : absl::StrCat(index));
  }
  Row& Bound(std::string_view field, double bound) {
    return Raw(field, std::isfinite(bound) ? CppNumber(bound) : "");
  }

  const Strings& fields() const { return fields_; }

 private:
  Strings fields_;
};

std::string StoredTypeCode(StoredType type) {
  if (type == StoredType::kDataType) return "StoredType::kDataType";
  const std::string name(schema::AttrDef::Type_Name(static_cast<schema::AttrDef::Type>(type)));
  return "StoredType::k" + CamelCase(absl::AsciiStrToLower(name));
}

// Writes one file's tables. Each function returns the name of its array, or nothing if it is empty.
// Equal arrays are written once.
class TableWriter {
 public:
  explicit TableWriter(Code& code) : code_(code) {}

  // The arrays that follow stand in that namespace.
  void Enter(std::string_view scope) {
    prefix_ = absl::StrCat(scope, "::");
    uses_.clear();
  }

  template <class Spec>
  std::string Table(std::string_view type, std::string_view name, absl::Span<const Spec> specs) {
    if (specs.empty()) return "";
    std::vector<Row> rows;
    Strings key = {std::string(type)};
    for (const Spec& spec : specs) {
      key.push_back(absl::StrJoin(rows.emplace_back(RowOf(spec)).fields(), ","));
    }
    return Once(key, name, [&](const std::string& array) {
      code_.Open("constexpr ", type, " ", array, "[] = {");
      for (const Row& row : rows) code_.List("{", row.fields(), "},");
      code_.Close("};");
    });
  }

  std::string Names(std::string_view name, NameList names) {
    Strings items;
    for (const std::string_view text : names) items.push_back(CppString(text));
    return Array("std::string_view", name, items);
  }

 private:
  template <class Write>
  std::string Once(const Strings& key, std::string_view name, const Write& write) {
    std::string& array = arrays_[key];
    if (!array.empty()) return array;
    const int count = ++uses_[std::string(name)];
    const std::string own = count == 1 ? std::string(name) : absl::StrCat(name, count);
    write(own);
    return array = prefix_ + own;
  }

  std::string Array(std::string_view type, std::string_view name, const Strings& items) {
    if (items.empty()) return "";
    return Once(items, name, [&](const std::string& array) {
      code_.List(absl::StrCat("constexpr ", type, " ", array, "[] = {"), items, "};");
    });
  }

  static Row RowOf(const OperandSpec& operand) {
    constexpr std::array kUses = {"", "Use::kHostValues", "Use::kShape", "Use::kRank"};
    return Row()
        .Text("name", operand.name)
        .Text("doc", operand.doc)
        .Raw("dtypes", DataTypesCode(operand.dtypes))
        .Index("type_var", operand.type_var)
        .Flag("list", operand.list)
        .Index("rank", operand.rank)
        .Flag("optional", operand.optional)
        .Raw("use", kUses[static_cast<int>(operand.use)])
        .Flag("packed", operand.packed)
        .Text("shape", operand.shape)
        .Text("rank_rule", operand.rank_rule)
        .Text("dtype_rule", operand.dtype_rule)
        .Text("count", operand.count)
        .Text("length_rule", operand.length_rule);
  }

  Row RowOf(const AttrSpec& attr) {
    constexpr std::array kKinds = {"Bool",     "Int",  "Float",  "Scalar",  "String", "Enum",
                                   "DataType", "Ints", "Floats", "Scalars", "Strings"};
    constexpr std::array kRoles = {"", "AttrRole::kAxis", "AttrRole::kLayout",
                                   "AttrRole::kPermutation"};
    Strings allowed;
    for (const Enumerator& value : attr.allowed) {
      allowed.push_back(absl::StrCat("Allow(", attr.enum_name, "::k", CamelCase(value.name), ")"));
    }
    Strings lengths;
    for (const int64_t length : attr.lengths) lengths.push_back(absl::StrCat(length));
    return Row()
        .Text("name", attr.name)
        .Text("doc", attr.doc)
        .Raw("kind", absl::StrCat("AttrKind::k", kKinds[static_cast<int>(attr.kind)]))
        .Text("default_value", attr.default_value)
        .Text("enum_name", attr.enum_name)
        .Raw("allowed", Array("Enumerator", "kAllowed", allowed))
        .Bound("min", attr.min)
        .Bound("max", attr.max)
        .Raw("lengths", Array("int64_t", "kLengths", lengths))
        .Flag("tensor", attr.tensor)
        .Raw("role", kRoles[static_cast<int>(attr.role)]);
  }

  static Row RowOf(const CheckSpec& check) {
    return Row()
        .Text("that", check.that)
        .Text("message", check.message)
        .Flag("unimplemented", check.unimplemented);
  }

  Row RowOf(const RewriteSpec& rewrite) {
    constexpr std::array kStages = {"", "RewriteStage::kOptimise", "RewriteStage::kLowered"};
    return Row()
        .Text("name", rewrite.name)
        .Raw("stage", kStages[static_cast<int>(rewrite.stage)])
        .Raw("match", Names("kMatch", rewrite.match))
        .Text("when", rewrite.when)
        .Text("replace", rewrite.replace)
        .Flag("despite_readers", rewrite.despite_readers);
  }

  Row RowOf(const BindingSpec& binding) {
    return Row()
        .Raw("from", Names("kFrom", binding.from))
        .Text("value", binding.value)
        .Text("default_value", binding.default_value);
  }

  static Row RowOf(const ForeignAttrSpec& attr) {
    return Row()
        .Text("name", attr.name)
        .Text("default_value", attr.default_value)
        .Text("only", attr.only);
  }

  static Row RowOf(const FieldSpec& field) {
    return Row()
        .Text("value", field.value)
        .Text("attr", field.attr)
        .Raw("type", field.attr.empty() ? "" : StoredTypeCode(field.type))
        .Text("slot", field.slot)
        .Text("list_slot", field.list_slot)
        .Text("dtype", field.dtype);
  }

  static Row RowOf(const ResultSpec& result) {
    return Row()
        .Text("name", result.name)
        .Index("output", result.output)
        .Text("dtype", result.dtype)
        .Text("count", result.count)
        .Text("is_array", result.is_array)
        .Text("overwrites", result.overwrites);
  }

  Row RowOf(const WritingSpec& writing) {
    return Row()
        .Text("when", writing.when)
        .Raw("fields", Table("FieldSpec", "kFields", writing.fields))
        .Raw("results", Table("ResultSpec", "kStoredResults", writing.results))
        .Raw("lacks", Names("kLacks", writing.lacks))
        .Flag("custom", writing.custom);
  }

  Row RowOf(const SpellingSpec& spelling) {
    const absl::Span<const WritingSpec> writing(spelling.writing,
                                                spelling.writing != nullptr ? 1 : 0);
    return Row()
        .Raw("format", spelling.format == Format::kPir ? "Format::kPir" : "Format::kPdmodel")
        .Text("type", spelling.type)
        .Raw("bindings", Table("BindingSpec", "kBindings", spelling.bindings))
        .Raw("foreign_attrs", Table("ForeignAttrSpec", "kForeignAttrs", spelling.foreign_attrs))
        .Raw("operands", Names("kOperands", spelling.operands))
        .Raw("results", Names("kResults", spelling.results))
        .Raw("known_names", Names("kKnownNames", spelling.known_names))
        .Text("when", spelling.when)
        .Flag("declares_scalar_rank", spelling.declares_scalar_rank)
        .Flag("declares_array", spelling.declares_array)
        .Text("lod", spelling.lod)
        .Raw("writing", Table("WritingSpec", "kWriting", writing));
  }

  static Row RowOf(const OnnxOperandSpec& operand) {
    return Row()
        .Text("name", operand.name)
        .Flag("optional", operand.optional)
        .Flag("list", operand.list)
        .Flag("widens", operand.widens);
  }

  Row RowOf(const OnnxSpellingSpec& spelling) {
    return Row()
        .Text("type", spelling.type)
        .Index("since", spelling.since)
        .Index("until", spelling.until)
        .Raw("inputs", Table("OnnxOperandSpec", "kOnnxInputs", spelling.inputs))
        .Raw("outputs", Table("OnnxOperandSpec", "kOnnxOutputs", spelling.outputs))
        .Raw("attrs", Table("ForeignAttrSpec", "kOnnxAttrs", spelling.attrs))
        .Raw("checks", Table("CheckSpec", "kOnnxChecks", spelling.checks))
        .Raw("nodes", Names("kOnnxNodes", spelling.nodes));
  }

  Code& code_;
  std::string prefix_;
  std::map<std::string, int> uses_;
  std::map<Strings, std::string> arrays_;
};

std::string ShapeCode(std::string_view text) {
  const Expression rule = ParseExpression(text).value();
  if (rule.kind == Expression::Kind::kName) return "args." + CppName(rule.name) + ".shape()";
  Strings operands;
  for (const Expression& operand : rule.operands)
    operands.push_back("args." + CppName(operand.name));
  return absl::StrCat("shapes::", CamelCase(rule.name), "(", absl::StrJoin(operands, ", "), ")");
}

std::string EmitShapeStub(const OpSpec& op, Code& code) {
  if (op.body != Body::kKernel) return "";
  const std::string name = CamelCase(op.name);
  code.Open("absl::Status Infer(const OpCall& call) {");
  code.Line("const auto args = ", name, "Args::From(call);");
  if (op.outputs[0].shape.empty()) {
    code.Line("return ", name, "Shape(args);");
  } else {
    for (const OperandSpec& output : op.outputs) {
      const std::string set =
          absl::StrCat("SetShape(args.", CppName(output.name), ", ", ShapeCode(output.shape), ")");
      &output == &op.outputs.back() ? code.Line("return ", set, ";")
                                    : code.Line("SKIFF_RETURN_IF_ERROR(", set, ");");
    }
  }
  code.Close("}");
  return "Infer";
}

void EmitOp(const OpSpec& op, TableWriter& tables, Code& code) {
  constexpr std::array kBodies = {"Body::kElementwise", "Body::kComposite", "Body::kKernel"};
  const std::string scope = absl::StrCat(op.name, "_tables");
  const auto scoped = [&](const std::string& name) {
    return name.empty() ? name : absl::StrCat(scope, "::", name);
  };
  code.Line("namespace ", scope, " {");
  tables.Enter(scope);
  const Row row = Row()
                      .Text("name", op.name)
                      .Text("family", op.family)
                      .Text("summary", op.summary)
                      .Text("description", op.description)
                      .Raw("inputs", tables.Table("OperandSpec", "kInputs", op.inputs))
                      .Raw("attrs", tables.Table("AttrSpec", "kAttrs", op.attrs))
                      .Raw("outputs", tables.Table("OperandSpec", "kOutputs", op.outputs))
                      .Raw("checks", tables.Table("CheckSpec", "kChecks", op.checks))
                      .Raw("spellings", tables.Table("SpellingSpec", "kSpellings", op.spellings))
                      .Raw("onnx", tables.Table("OnnxSpellingSpec", "kOnnx", op.onnx))
                      .Raw("body", kBodies[static_cast<int>(op.body)])
                      .Text("formula", op.formula)
                      .Raw("nodes", tables.Names("kNodes", op.nodes))
                      .Raw("stand_in", tables.Names("kStandIn", op.stand_in))
                      .Raw("gradient", tables.Names("kGradient", op.gradient))
                      .Raw("rewrites", tables.Table("RewriteSpec", "kRewrites", op.rewrites))
                      .Index("divisor", op.divisor)
                      .Index("view_of", op.view_of)
                      .Index("in_place", op.in_place)
                      .Flag("data_dependent_shape", op.data_dependent_shape)
                      .Flag("random", op.random)
                      .Flag("side_effects", op.side_effects)
                      .Flag("uses_arrays", op.uses_arrays)
                      .Flag("internal", op.internal)
                      .Text("epilogue_channels", op.epilogue_channels)
                      .Text("shape_only", op.shape_only)
                      .Text("level_step", op.level_step)
                      .Raw("infer_shapes", scoped(EmitShapeStub(op, code)));
  code.Line("}  // namespace ", scope, "\n");
  code.Open("constinit const OpSpec ", SpecName(op.name), " = {");
  for (const std::string& field : row.fields()) code.Line(field, ",");
  code.Close("};\n");
}

std::string RegistryCode(const Catalog& catalog) {
  Code code;
  code.Line("#include \"core/ops/registry.h\"\n");
  code.Line("namespace skiff {\n");
  for (const OpSpec& op : catalog.ops) code.Line("extern const OpSpec ", SpecName(op.name), ";");
  code.Line("\nnamespace {\n");
  code.Open("constexpr const OpSpec* kOps[] = {");
  for (const OpSpec& op : catalog.ops) code.Line("&", SpecName(op.name), ",");
  code.Close("};");
  TableWriter tables(code);
  const std::string names = tables.Names("kNames", catalog.bookkeeping_names);
  const std::string suffixes = tables.Names("kSuffixes", catalog.bookkeeping_suffixes);
  code.Line("\n}  // namespace\n");
  code.Line("absl::Span<const OpSpec* const> BuiltInOps() { return kOps; }");
  code.Line("NameList BookkeepingNames() { return NameList(", names, "); }");
  code.Line("NameList BookkeepingSuffixes() { return NameList(", suffixes, "); }");
  code.Line("\n}  // namespace skiff");
  return code.text();
}

}  // namespace

void EmitSpecs(const Catalog& catalog, Files& files) {
  for (const auto& [family, ops] : catalog.Families()) {
    Code code;
    code.Line("#include \"generated/args/", family, ".h\"\n");
    code.Line("#include \"core/base/status.h\"\n#include \"core/ops/shapes/rules.h\"");
    code.Line("#include \"core/ops/writing_spec.h\"\n");
    code.Line("namespace skiff {\n\nusing enum DataType;\n");
    TableWriter tables(code);
    for (const OpSpec* op : ops) EmitOp(*op, tables, code);
    code.Line("}  // namespace skiff");
    files[absl::StrCat("specs/", family, ".cc")] = code.text();
  }
  files["registry.cc"] = RegistryCode(catalog);
}

}  // namespace skiff::opgen
