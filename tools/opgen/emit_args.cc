#include <algorithm>

#include "tools/opgen/emitters.h"
#include "tools/opgen/names.h"
#include "tools/opgen/starter.h"

namespace skiff::opgen {
namespace {

std::string_view KernelType(const AttrSpec& attr) {
  switch (attr.kind) {
    case AttrKind::kBool:
      return "bool";
    case AttrKind::kInt:
      return "int64_t";
    case AttrKind::kFloat:
      return "double";
    case AttrKind::kScalar:
      return "Scalar";
    case AttrKind::kString:
      return "std::string_view";
    case AttrKind::kDataType:
      return "DataType";
    case AttrKind::kInts:
      return "IntList";
    case AttrKind::kFloats:
      return "FloatList";
    case AttrKind::kScalars:
      return "ScalarList";
    case AttrKind::kStrings:
      return "StringList";
    case AttrKind::kEnum:
      break;
  }
  return attr.enum_name;
}

void EmitOp(const OpSpec& op, const Catalog& catalog, Code& code) {
  const std::string name = CamelCase(op.name);
  std::vector<std::string> initializers;
  const auto member = [&](std::string_view type, std::string_view field, const auto&... value) {
    code.Line(type, " ", field, ";");
    initializers.push_back(absl::StrCat("call.", value...));
  };

  code.Comment(op.summary);
  code.Open("struct ", name, "Args {");
  for (int i = 0; const OperandSpec& input : op.inputs) {
    const std::string field = CppName(input.name);
    if (input.list) {
      member("TensorList", field, "inputs[", i++, "]");
    } else if (input.optional) {
      member("const TensorView*", field, "optional_input(", i++, ")");
    } else {
      member("const TensorView&", field, "inputs[", i++, "][0]");
    }
  }
  for (int i = 0; const AttrSpec& attr : op.attrs) {
    const std::string_view type = KernelType(attr);
    member(attr.nullable() ? absl::StrCat("std::optional<", type, ">") : std::string(type),
           CppName(attr.name), attr.nullable() ? "optional_attr<" : "attr<", type, ">(", i++, ")");
  }
  for (int i = 0; const OperandSpec& output : op.outputs) {
    member(output.list ? "MutableTensorList" : "MutableTensorView&", CppName(output.name),
           "outputs[", i++, output.list ? "]" : "][0]");
  }
  const bool packs = std::ranges::any_of(op.inputs, &OperandSpec::packed);
  if (packs) member("const PackedWeights*", "packed", "packed");
  code.Line();
  code.Open("static ", name, "Args From(const OpCall& call) {");
  code.List("return {", initializers, "};");
  code.Close("}");
  code.Close("};");

  for (const KernelVariant& variant : catalog.VariantsOf(op)) {
    const std::string stem = StemOf(op, variant);
    if (variant.packs) code.Line("PackResult ", stem, "PackCpu(const ", name, "Args& args);");
    if (variant.has_regions) {
      code.Line("std::unique_ptr<const class RegionKernel> ", stem, "RegionsCpu(const ", name,
                "Args& args);");
    }
  }
  for (const KernelFunction& function : FunctionsOf(op, catalog)) {
    if (!function.is_cuda()) code.Line("absl::Status ", function.Signature(), ";");
  }
  code.Line();
}

}  // namespace

void EmitArgs(const Catalog& catalog, Files& files) {
  for (const auto& [family, ops] : catalog.Families()) {
    const std::string path = absl::StrCat("args/", family, ".h");
    Code code;
    code.OpenGuard("generated/" + path);
    code.Line("#include \"core/ops/op_call.h\"");
    IncludeEnums(ops, code);
    code.Line("\nnamespace skiff {\n");
    for (const OpSpec* op : ops) code.Line("extern const OpSpec ", SpecName(op->name), ";");
    code.Line();
    for (const OpSpec* op : ops) {
      if (op->body == Body::kKernel) EmitOp(*op, catalog, code);
    }
    code.Line("}  // namespace skiff");
    code.CloseGuard();
    files[path] = code.text();
  }
}

}  // namespace skiff::opgen
