#include <array>

#include "absl/functional/function_ref.h"
#include "core/ops/formula.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/formula_code.h"
#include "tools/opgen/names.h"
#include "tools/opgen/starter.h"

namespace skiff::opgen {
namespace {

void EmitFormula(const OpSpec& op, Code& code) {
  const std::string name = CamelCase(op.name) + "Formula";
  code.Comment(op.formula);
  code.Line("template <class M>");
  code.Open("struct ", name, " {");
  code.Line("const Scalar* attrs;");
  for (int i = 0; const AttrSpec& attr : op.attrs) {
    const std::string field = CppName(attr.name);
    const std::string value = absl::StrCat("attrs[", i++, "]");
    if (attr.kind == AttrKind::kBool) {
      code.Line("bool ", field, " = ", value, ".integer() != 0;");
    } else if (attr.kind == AttrKind::kEnum) {
      code.Line(attr.enum_name, " ", field, " = ", attr.enum_name, "(", value, ".integer());");
    } else if (attr.kind <= AttrKind::kScalar) {
      code.Line("M::Number ", field, " = M::Splat(", value, ");");
    }
  }
  Strings parameters;
  for (const OperandSpec& input : op.inputs) {
    parameters.push_back(
        absl::StrCat("[[maybe_unused]] M::", input.type_var == kAbsent ? "Mask " : "Number ",
                     CppName(input.name)));
  }
  code.List("SKIFF_FORMULA auto operator()(", parameters, ") const {");
  code.Line("  return ", FormulaCode(op), ";");
  code.Line("}");
  code.Close("};\n");
}

std::string FormulasCode(const Catalog& catalog) {
  Code code;
  code.Comment(
      "Included once for each kind of arithmetic, in a namespace of its own, with SKIFF_FORMULA "
      "defined as the attributes that its functions need.");
  code.Line();
  for (const OpSpec& op : catalog.ops) {
    if (op.body == Body::kElementwise) EmitFormula(op, code);
  }
  return code.text();
}

std::string SimdRowsCode(const Catalog& catalog) {
  Code code;
  for (const OpSpec& op : catalog.ops) {
    if (op.body != Body::kElementwise || !Vectorizes(op)) continue;
    code.Line("{", CppString(op.name), ", SimdRow<", CamelCase(op.name), "Formula, ",
              op.inputs.size(), ">},");
  }
  return code.text();
}

void EmitScalarRows(const OpSpec& op, Code& code) {
  constexpr std::array kElementTypes = {"bool",    "int8_t",  "uint8_t",  "int16_t", "int32_t",
                                        "int64_t", "Float16", "Bfloat16", "float",   "double"};
  const DataTypeSet dtypes = FormulaDataTypes(op);
  for (int i = 0; i < kDataTypeCount; ++i) {
    const auto dtype = static_cast<DataType>(i);
    if (!dtypes.contains(dtype)) continue;
    if (dtype == DataType::kFloat32 && Vectorizes(op)) continue;
    std::string types = kElementTypes[i];
    for (const auto operands : {op.outputs, op.inputs}) {
      for (const OperandSpec& operand : operands) {
        absl::StrAppend(&types, ", ", operand.type_var == kAbsent ? "bool" : kElementTypes[i]);
      }
    }
    code.Line("{&", SpecName(op.name), ", DataType::k", CamelCase(NameOf(dtype)), ", ScalarRow<",
              CamelCase(op.name), "Formula, ", types, ">},");
  }
}

void EmitRow(const OpSpec& op, const KernelVariant& variant, Code& code) {
  const auto adapted = [&](std::string_view adapter, std::string_view suffix) {
    return absl::StrCat(adapter, "<", CamelCase(op.name), "Args, ", StemOf(op, variant), suffix,
                        ">");
  };
  Strings fields = {"&" + SpecName(op.name), CppString(variant.name),
                    DataTypesCode(variant.cpu_dtypes), adapted("Run", "Cpu")};
  if (variant.packs || variant.has_regions) {
    fields.push_back(variant.packs ? adapted("Pack", "PackCpu") : "nullptr");
  }
  if (variant.has_regions) fields.push_back(adapted("Regions", "RegionsCpu"));
  code.List("{", fields, "},");
}

// Ends a file with `function`, which returns a table of `type` with the rows of `emit_rows`.
std::string WithTable(Code code, const std::vector<const OpSpec*>& ops, std::string_view type,
                      std::string_view function,
                      absl::FunctionRef<void(const OpSpec&, Code&)> emit_rows) {
  code.Open("absl::Span<const ", type, "> ", function, "() {");
  code.Open("static constexpr ", type, " kTable[] = {");
  for (const OpSpec* op : ops) emit_rows(*op, code);
  code.Close("};");
  code.Line("return kTable;");
  code.Close("}\n\n}  // namespace skiff");
  return code.text();
}

// This is slow to compile, so it includes nothing that other kinds of op change.
std::string ScalarRowsCode(const std::vector<const OpSpec*>& ops) {
  Code code;
  code.Line("#include \"core/backends/cpu/elementwise/scalar_row.h\"\n\nnamespace skiff {\n");
  for (const OpSpec* op : ops) code.Line("extern const OpSpec ", SpecName(op->name), ";");
  code.Line();
  return WithTable(code, ops, "ScalarRowEntry", "ScalarRows", EmitScalarRows);
}

std::string KernelTableCode(const Catalog& catalog, const std::vector<const OpSpec*>& ops) {
  Code code;
  code.Line("#include \"core/backends/cpu/kernel_table.h\"");
  for (const auto& [family, members] : catalog.Families()) {
    code.Line("#include \"generated/args/", family, ".h\"");
  }
  code.Line("\nnamespace skiff {\n\nusing enum DataType;\n");
  return WithTable(code, ops, "CpuKernelEntry", "CpuKernels", [&](const OpSpec& op, Code& table) {
    for (const KernelVariant& variant : catalog.VariantsOf(op)) {
      if (variant.cpu_dtypes != DataTypeSet()) EmitRow(op, variant, table);
    }
  });
}

}  // namespace

void EmitKernels(const Catalog& catalog, Files& files) {
  std::vector<const OpSpec*> elementwise;
  std::vector<const OpSpec*> kernels;
  for (const OpSpec& op : catalog.ops) {
    if (op.body == Body::kElementwise) elementwise.push_back(&op);
    if (op.body == Body::kKernel && op.view_of == kAbsent) kernels.push_back(&op);
  }
  Code enums;
  IncludeEnums(elementwise, enums);
  files["kernels/formula_enums.h"] = enums.text();
  files["kernels/formulas.inc"] = FormulasCode(catalog);
  files["kernels/cpu_simd_rows.inc"] = SimdRowsCode(catalog);
  files["kernels/cpu_scalar_rows.cc"] = ScalarRowsCode(elementwise);
  files["kernels/cpu_kernels.cc"] = KernelTableCode(catalog, kernels);
}

}  // namespace skiff::opgen
