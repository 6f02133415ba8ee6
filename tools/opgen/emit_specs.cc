#include "absl/strings/str_join.h"
#include "core/ops/expression.h"
#include "core/ops/spec_packing.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

std::string ShapeCode(std::string_view text) {
  const Expression rule = ParseExpression(text).value();
  if (rule.kind == Expression::Kind::kName) return "args." + CppName(rule.name) + ".shape()";
  Strings operands;
  for (const Expression& operand : rule.operands)
    operands.push_back("args." + CppName(operand.name));
  return absl::StrCat("shapes::", CamelCase(rule.name), "(", absl::StrJoin(operands, ", "), ")");
}

std::string EmitShapeStub(const OpSpec& op, Code& code) {
  if (op.body != Body::kKernel) return "nullptr";
  const std::string name = CamelCase(op.name);
  code.Open("static absl::Status Infer", name, "(const OpCall& call) {");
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
  return "Infer" + name;
}

void EmitOp(const OpSpec& op, Code& code) {
  const std::string infer_shapes = EmitShapeStub(op, code);
  code.Open("const OpSpec ", SpecName(op.name), " = UnpackSpec(");
  for (const std::string& piece : PackSpec(op)) code.Line(CppString(piece));
  code.Close(", ", infer_shapes, ");\n");
}

void EmitNames(std::string_view function, NameList names, Code& code) {
  Strings literals;
  for (const std::string_view name : names) literals.push_back(CppString(name));
  code.Open("NameList ", function, "() {");
  code.List(
      absl::StrCat("static constexpr std::array<std::string_view, ", names.size(), "> kAll = {"),
      literals, "};");
  code.Line("return kAll;");
  code.Close("}");
}

std::string RegistryCode(const Catalog& catalog) {
  Code code;
  code.Line("#include \"core/ops/registry.h\"\n\n#include <array>\n");
  code.Line("namespace skiff {\n");
  for (const OpSpec& op : catalog.ops) code.Line("extern const OpSpec ", SpecName(op.name), ";");
  code.Line("\nnamespace {\n");
  code.Open("constexpr const OpSpec* kOps[] = {");
  for (const OpSpec& op : catalog.ops) code.Line("&", SpecName(op.name), ",");
  code.Close("};");
  code.Line("\n}  // namespace\n");
  code.Line("absl::Span<const OpSpec* const> BuiltInOps() { return kOps; }");
  EmitNames("BookkeepingNames", catalog.bookkeeping_names, code);
  EmitNames("BookkeepingSuffixes", catalog.bookkeeping_suffixes, code);
  code.Line("\n}  // namespace skiff");
  return code.text();
}

}  // namespace

void EmitSpecs(const Catalog& catalog, Files& files) {
  for (const auto& [family, ops] : catalog.Families()) {
    Code code;
    code.Line("#include \"generated/args/", family, ".h\"\n");
    code.Line("#include \"core/base/status.h\"\n#include \"core/ops/shapes/rules.h\"");
    code.Line("#include \"core/ops/spec_packing.h\"\n");
    code.Line("namespace skiff {\n");
    for (const OpSpec* op : ops) EmitOp(*op, code);
    code.Line("}  // namespace skiff");
    files[absl::StrCat("specs/", family, ".cc")] = code.text();
  }
  files["registry.cc"] = RegistryCode(catalog);
}

}  // namespace skiff::opgen
