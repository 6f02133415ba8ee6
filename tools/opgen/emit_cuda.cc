#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/ops/expression.h"
#include "core/ops/formula.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/names.h"
#include "tools/opgen/starter.h"

namespace skiff::opgen {
namespace {

// The limits of cuda::Formula, which the generated table asserts.
constexpr size_t kMostInputs = 4;
constexpr size_t kMostAttrs = 8;

constexpr std::pair<DataType, std::string_view> kFormulaTypes[] = {{DataType::kBool, "bool"},
                                                                   {DataType::kInt32, "int32_t"},
                                                                   {DataType::kInt64, "int64_t"},
                                                                   {DataType::kFloat32, "float"}};

// An integer division stays on the CPU, which reports a zero divisor.
DataTypeSet CudaDataTypes(const OpSpec& op) {
  DataTypeSet dtypes;
  if (op.body != Body::kElementwise || op.inputs.size() > kMostInputs ||
      op.attrs.size() > kMostAttrs)
    return dtypes;
  const DataTypeSet allowed = FormulaDataTypes(op);
  for (const auto& [dtype, type] : kFormulaTypes) {
    if (allowed.contains(dtype) && (op.divisor == kAbsent || IsFloat(dtype))) dtypes.insert(dtype);
  }
  return dtypes;
}

bool HasLauncher(const OpSpec& op, const Catalog& catalog) {
  return std::ranges::any_of(FunctionsOf(op, catalog), &KernelFunction::is_cuda);
}

bool IsActivation(const OpSpec& op) { return op.family == "activation" && op.inputs.size() == 1; }

void EmitCase(const OpSpec& op, int number, Code& code) {
  Strings types;
  for (const auto& [dtype, type] : kFormulaTypes) {
    if (CudaDataTypes(op).contains(dtype)) types.emplace_back(type);
  }
  code.Line("case ", number, ":");
  code.Line("  if constexpr (Among<T, ", absl::StrJoin(types, ", "), ">",
            IsActivation(op) ? "" : " && !kOnlyActivations", ") {");
  code.Line("    apply(", CamelCase(op.name), "Formula<M>{attrs});");
  code.Line("  }");
  code.Line("  break;");
}

std::string DeclarationsCode(const Catalog& catalog) {
  Code code;
  code.OpenGuard("generated/kernels/cuda_kernels.h");
  for (const auto& [family, ops] : catalog.Families()) {
    if (std::ranges::any_of(ops, [&](const OpSpec* op) { return HasLauncher(*op, catalog); })) {
      code.Line("#include \"generated/args/", family, ".h\"");
    }
  }
  code.Line("\nnamespace skiff {\n\nclass CudaContext;\nclass Gpu;\n");
  for (const OpSpec& op : catalog.ops) {
    for (const KernelFunction& function : FunctionsOf(op, catalog)) {
      if (!function.is_cuda()) continue;
      code.List(absl::StrCat("absl::Status ", function.name, "("),
                {"CudaContext& context", absl::StrCat("const ", function.args, "& args")}, ");");
      if (function.packer.empty()) continue;
      code.List(absl::StrCat("PackResult ", function.packer, "("),
                {"const Gpu& gpu", absl::StrCat("const ", function.args, "& args")}, ");");
    }
  }
  code.Line("\n}  // namespace skiff");
  code.CloseGuard();
  return code.text();
}

}  // namespace

bool RunsOnCuda(const OpSpec& op, const Catalog& catalog) {
  if (op.body == Body::kElementwise) return CudaDataTypes(op) != DataTypeSet();
  if (op.view_of != kAbsent || HasLauncher(op, catalog) ||
      std::ranges::count(op.inputs, Use::kValues, &OperandSpec::use) == 0) {
    return true;
  }
  return !op.nodes.empty() &&
         std::ranges::all_of(FunctionsCalledBy(op.nodes), [&](const std::string& name) {
           const OpSpec* callee = catalog.Find(name);
           return callee == nullptr || RunsOnCuda(*callee, catalog);
         });
}

void EmitCuda(const Catalog& catalog, Files& files) {
  Code cases;
  Code table;
  table.Line("#include \"generated/kernels/cuda_kernels.h\"\n");
  table.Line("#include \"core/backends/cuda/device/elementwise.h\"");
  table.Line("#include \"core/backends/cuda/kernel_table.h\"\n\nnamespace skiff {\n");
  table.Line("static_assert(cuda::Formula::kMostInputs == ", kMostInputs,
             " && cuda::Formula::kMostAttrs == ", kMostAttrs, ");\n");
  for (const OpSpec& op : catalog.ops) {
    if (CudaDataTypes(op) != DataTypeSet())
      table.Line("extern const OpSpec ", SpecName(op.name), ";");
  }
  table.Line();
  table.Open("absl::Span<const CudaKernelEntry> CudaKernels() {");
  table.Line("using enum DataType;");
  table.Open("static constexpr CudaKernelEntry kTable[] = {");
  Strings on_cuda;
  for (int formulas = 0; const OpSpec& op : catalog.ops) {
    const std::string name = CamelCase(op.name);
    if (RunsOnCuda(op, catalog)) on_cuda.push_back(CppString(op.name));
    for (const KernelVariant& variant : catalog.VariantsOf(op)) {
      if (variant.cuda_dtypes == DataTypeSet()) continue;
      const auto adapted = [&](std::string_view adapter, std::string_view suffix) {
        return absl::StrCat(adapter, "<", name, "Args, ", StemOf(op, variant), suffix, ">");
      };
      Strings fields = {"&" + SpecName(op.name), CppString(variant.name),
                        DataTypesCode(variant.cuda_dtypes), adapted("RunOnCuda", "Cuda")};
      if (variant.packs) fields.push_back(adapted("PackForCuda", "PackCuda"));
      table.List("{", fields, "},");
    }
    if (CudaDataTypes(op) != DataTypeSet()) {
      table.List(
          "{",
          {"&" + SpecName(op.name), CppString(""), DataTypesCode(CudaDataTypes(op)), "nullptr",
           "nullptr", absl::StrCat(formulas), IsActivation(op) ? "true" : "false"},
          "},");
      EmitCase(op, formulas++, cases);
    }
  }
  table.Close("};");
  table.Line("return kTable;");
  table.Close("}\n\n}  // namespace skiff");

  Code names;
  names.Line("#include \"core/backends/cuda/cuda_backend.h\"\n\nnamespace skiff {\n");
  names.Open("NameList OpsOnCuda() {");
  names.List("static constexpr std::string_view kNames[] = {", on_cuda, "};");
  names.Line("return kNames;");
  names.Close("}\n\n}  // namespace skiff");

  files["kernels/cuda_ops.cc"] = names.text();
  files["kernels/cuda_kernels.h"] = DeclarationsCode(catalog);
  files["kernels/cuda_formulas.inc"] = cases.text();
  files["kernels/cuda_kernels.cc"] = table.text();
}

}  // namespace skiff::opgen
