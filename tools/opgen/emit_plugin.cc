#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"
#include "tools/opgen/library.h"
#include "tools/opgen/managed_code.h"
#include "tools/opgen/names.h"
#include "tools/opgen/starter.h"

namespace skiff::opgen {
namespace {

// A member of an op's Args, and the expression over `call` that fills it.
struct Member {
  std::string type;
  std::string name;
  std::string value;
};

Member MemberFor(const AttrSpec& attr, int position) {
  constexpr std::array<std::string_view, 11> kTypes = {"bool",
                                                       "int64_t",
                                                       "double",
                                                       "skiff::Scalar",
                                                       "std::string_view",
                                                       "size_t",
                                                       "skiff::DataType",
                                                       "int64_t",
                                                       "double",
                                                       "skiff::Scalar",
                                                       "std::string_view"};
  std::string type(kTypes[static_cast<int>(attr.kind)]);
  std::string value =
      absl::StrCat(IsList(attr) ? "call.attrs<" : "call.attr<", type, ">(", position, ")");
  if (attr.kind == AttrKind::kEnum) {
    type = attr.enum_name;
    Strings values;
    for (const Enumerator& allowed : attr.allowed) {
      values.push_back(absl::StrCat(type, "::k", CamelCase(allowed.name)));
    }
    value = absl::StrCat("std::array{", absl::StrJoin(values, ", "), "}[", value, "]");
  }
  if (IsList(attr)) type = "std::vector<" + type + ">";
  if (!attr.nullable()) return {type, CppName(attr.name), value};
  return {
      "std::optional<" + type + ">", CppName(attr.name),
      absl::StrCat("call.has_attr(", position, ") ? std::optional(", value, ") : std::nullopt")};
}

std::vector<Member> MembersOf(const OpSpec& op) {
  std::vector<Member> members;
  for (int i = 0; const OperandSpec& input : op.inputs) {
    const auto [type, getter] = input.list ? std::pair("std::vector<Input>", "inputs")
                                : input.optional
                                    ? std::pair("std::optional<Input>", "optional_input")
                                    : std::pair("Input", "input");
    members.push_back({type, CppName(input.name), absl::StrCat("call.", getter, "(", i++, ")")});
  }
  for (int i = 0; const AttrSpec& attr : op.attrs) members.push_back(MemberFor(attr, i++));
  for (int i = 0; const OperandSpec& output : op.outputs) {
    members.push_back({output.list ? "std::vector<Output>" : "Output", CppName(output.name),
                       absl::StrCat(output.list ? "call.outputs(" : "call.output(", i++, ")")});
  }
  return members;
}

void EmitArgs(const OpSpec& op, const Catalog& catalog, Code& code) {
  code.Comment(op.summary);
  code.Open("struct ", CamelCase(op.name), "Args {");
  for (const Member& member : MembersOf(op)) code.Line(member.type, " ", member.name, ";");
  code.Close("};");
  for (const KernelFunction& function : FunctionsOf(op, catalog)) {
    code.Line("void ", function.Signature(), ";");
  }
  code.Line();
}

std::string KernelsHeader(const Library& library, const Catalog& catalog) {
  Code code;
  code.OpenGuard(library.name + "_kernels.h");
  code.Line("#include \"", library.name, "_enums.h\"\n#include \"skiff/plugin_kernel.h\"\n");
  code.Line("namespace ", library.name, " {\n");
  for (const char* name : {"CpuContext", "CudaContext", "Input", "Output"}) {
    code.Line("using skiff::plugin::", name, ";");
  }
  code.Line();
  for (const OpSpec& op : catalog.ops) {
    if (op.body == Body::kKernel) EmitArgs(op, catalog, code);
  }
  code.Line("}  // namespace ", library.name);
  code.CloseGuard();
  return code.text();
}

void EmitEntries(const OpSpec& op, const Catalog& catalog, Code& code) {
  const std::string name = CamelCase(op.name);
  Strings values;
  for (const Member& member : MembersOf(op)) values.push_back(member.value);
  code.Open(name, "Args ArgsOf", name, "(const skiff::plugin::Arguments& call) {");
  code.List("return {", values, "};");
  code.Close("}\n");
  for (const KernelFunction& function : FunctionsOf(op, catalog)) {
    if (function.is_cuda()) code.Line("#ifdef SKIFF_OP_LIBRARY_CUDA");
    code.Open("void Call", function.name, "(SkiffCall* call) {");
    code.Open("skiff::plugin::Guard(*call, [call] {");
    if (!function.context.empty()) code.Line(function.context, " context(*call);");
    code.Line(function.name, function.context.empty() ? "(" : "(context, ", "ArgsOf", name,
              "(skiff::plugin::Arguments(*call)));");
    code.Close("});");
    code.Close("}");
    if (function.is_cuda()) {
      code.Line("#else\nconstexpr SkiffFunction Call", function.name, " = nullptr;\n#endif");
    }
    code.Line();
  }
}

void EmitOp(const OpSpec& op, std::string_view schema, const Catalog& catalog, Code& code) {
  const std::vector<KernelFunction> functions = FunctionsOf(op, catalog);
  if (!functions.empty()) EmitEntries(op, catalog, code);
  code.Line("constexpr SkiffOp ", SpecName(op.name), " = {\n  sizeof(SkiffOp),");
  code.LongString(schema, ",");
  for (const std::string_view context : {"", "CpuContext", "CudaContext"}) {
    const auto found = std::ranges::find(functions, context, &KernelFunction::context);
    code.Line("  ", found != functions.end() ? "Call" + found->name : "nullptr", ",");
  }
  code.Line("};\n");
}

std::string PluginSource(const Library& library, const Catalog& catalog) {
  Code code;
  code.Line("#include <array>\n\n#include \"", library.name, "_kernels.h\"\n");
  code.Line("namespace ", library.name, " {\nnamespace {\n");
  Strings ops;
  for (const OpSpec& op : catalog.ops) {
    EmitOp(op, library.schemas.at(ops.size()), catalog, code);
    ops.push_back("&" + SpecName(op.name));
  }
  code.List("constexpr const SkiffOp* kOps[] = {", ops, "};");
  code.List("constexpr SkiffPlugin kPlugin = {",
            {"sizeof(SkiffPlugin)", "SKIFF_PLUGIN_VERSION", CppString(library.name),
             absl::StrCat(ops.size()), "kOps"},
            "};\n");
  code.Line("}  // namespace\n}  // namespace ", library.name, "\n");
  code.Line("const SkiffPlugin* SkiffGetPlugin() { return &", library.name, "::kPlugin; }");
  return code.text();
}

}  // namespace

void EmitPlugin(const Library& library, const Catalog& catalog, Files& files) {
  files[library.name + "_kernels.h"] = KernelsHeader(library, catalog);
  files[library.name + "_plugin.cc"] = PluginSource(library, catalog);
  for (const OpSpec& op : catalog.ops) {
    for (const KernelFunction& function : FunctionsOf(op, catalog)) {
      files[absl::StrCat("starters/", op.name, function.is_cuda() ? ".cu" : ".cc")] =
          PluginStarter(library.name, op, catalog, function.is_cuda());
    }
  }
}

}  // namespace skiff::opgen
