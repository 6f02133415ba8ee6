#include <array>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "tools/opgen/api_signature.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/library.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

std::string TensorType(const OperandSpec& operand) {
  if (operand.list) return "std::vector<Tensor>";
  return operand.optional ? "std::optional<Tensor>" : "Tensor";
}

std::string TypeOf(const Parameter& parameter) {
  if (parameter.input != nullptr) return TensorType(*parameter.input);
  constexpr std::array kTypes = {"bool",
                                 "int64_t",
                                 "double",
                                 "Scalar",
                                 "std::string",
                                 "",
                                 "DataType",
                                 "std::vector<int64_t>",
                                 "std::vector<double>",
                                 "std::vector<Scalar>",
                                 "std::vector<std::string>"};
  const AttrSpec& attr = *parameter.attr;
  const std::string type(attr.kind == AttrKind::kEnum ? attr.enum_name
                                                      : kTypes[static_cast<int>(attr.kind)]);
  return attr.nullable() ? "std::optional<" + type + ">" : type;
}

std::string DefaultCode(const Parameter& parameter) {
  if (parameter.attr == nullptr) return "{}";
  const Argument value = DefaultOf(*parameter.attr);
  if (const auto* text = std::get_if<std::string>(&value)) return CppString(*text);
  if (const auto name = AsText(value)) return TypeOf(parameter) + "::k" + CamelCase(*name);
  if (std::holds_alternative<bool>(value)) return ToString(value);
  if (const auto number = AsNumber(value)) return CppNumber(*number);
  Strings members;
  if (const auto* ints = std::get_if<Ints>(&value)) {
    for (const int64_t member : *ints) members.push_back(CppNumber(member));
  } else if (const auto* reals = std::get_if<Floats>(&value)) {
    for (const double member : *reals) members.push_back(CppNumber(member));
  } else if (const auto* texts = std::get_if<Strings>(&value)) {
    for (const std::string& member : *texts) members.push_back(CppString(member));
  }
  return absl::StrCat("{", absl::StrJoin(members, ", "), "}");
}

std::string ResultType(const OpSpec& op) {
  return op.outputs.size() == 1 ? TensorType(op.outputs[0]) : CamelCase(op.name) + "Result";
}

Strings ParameterList(const OpSpec& op, const ApiSignature& signature, std::string_view fallback) {
  Strings list;
  for (const Parameter& parameter : signature.required) {
    const std::string type = TypeOf(parameter);
    const bool by_value = parameter.attr != nullptr && !type.starts_with("std::");
    list.push_back((by_value ? type : "const " + type + "&") + " " + CppName(parameter.name));
  }
  if (!signature.options.empty()) {
    list.push_back(absl::StrCat("const ", CamelCase(op.name), "Options& options", fallback));
  }
  return list;
}

// `linkage` is what stands before the result's type.
void EmitDeclaration(const OpSpec& op, std::string_view linkage, Code& code) {
  const ApiSignature signature(op);
  const std::string name = CamelCase(op.name);
  if (!signature.options.empty()) {
    code.Open("struct ", name, "Options {");
    for (const Parameter& option : signature.options) {
      code.Comment(option.doc, "///");
      code.Line(TypeOf(option), " ", CppName(option.name), " = ", DefaultCode(option), ";");
    }
    code.Close("};\n");
  }
  if (op.outputs.size() > 1) {
    code.Open("struct ", ResultType(op), " {");
    for (const OperandSpec& output : op.outputs) {
      code.Comment(output.doc, "///");
      code.Line(TensorType(output), " ", CppName(output.name), ";");
    }
    code.Close("};\n");
  }
  code.Comment(op.summary, "///");
  code.Comment(op.description, "///");
  for (const Parameter& parameter : signature.required) {
    code.Comment(absl::StrCat("@param ", CppName(parameter.name), " ", parameter.doc), "///");
  }
  if (op.outputs.size() == 1) code.Comment(absl::StrCat("@return ", op.outputs[0].doc), "///");
  code.List(absl::StrCat(linkage, " ", ResultType(op), " ", name, "("),
            ParameterList(op, signature, " = {}"), ");\n");
}

void EmitDefinition(const OpSpec& op, std::string_view caller, Code& code) {
  const ApiSignature signature(op);
  code.List(absl::StrCat(ResultType(op), " ", CamelCase(op.name), "("),
            ParameterList(op, signature, ""), ") {");
  Strings arguments;
  const auto pass = [&](const std::vector<Parameter>& parameters, std::string_view owner) {
    for (const Parameter& parameter : parameters) {
      arguments.push_back(absl::StrCat("{", CppString(parameter.name), ", ToOpArgument(", owner,
                                       CppName(parameter.name), ")}"));
    }
  };
  pass(signature.required, "");
  pass(signature.options, "options.");
  code.List(absl::StrCat("  auto results = ", caller, "(", CppString(op.name), ", {"), arguments,
            "});");
  Strings results;
  for (int i = 0; const OperandSpec& output : op.outputs) {
    results.push_back(absl::StrCat("std::move(results[", i++, output.list ? "])" : "][0])"));
  }
  const bool several = results.size() > 1;
  code.List(several ? "  return {" : "  return ", results, several ? "};" : ";");
  code.Line("}\n");
}

void EmitEnum(const std::string& name, const Strings& values, Code& code) {
  Strings enumerators;
  for (const std::string& value : values) enumerators.push_back("k" + CamelCase(value));
  code.List(absl::StrCat("enum class ", name, " { "), enumerators, " };\n");
  code.Open("constexpr std::string_view NameOf(", name, " value) {");
  for (size_t i = 0; i < values.size(); ++i) {
    code.Line("if (value == ", name, "::", enumerators[i], ") return ", CppString(values[i]), ";");
  }
  code.Line("return \"invalid\";");
  code.Close("}\n");
}

std::string EnumsHeader(std::string_view path, std::string_view scope, const Enums& enums) {
  Code code;
  code.OpenGuard(path);
  code.Line("#include <string_view>\n\nnamespace ", scope, " {\n");
  for (const auto& [name, values] : enums) EmitEnum(name, values, code);
  code.Line("}  // namespace ", scope);
  code.CloseGuard();
  return code.text();
}

}  // namespace

void EmitCppApi(const Catalog& catalog, Files& files) {
  Code header;
  header.OpenGuard("ops.h");
  for (const char* name : {"cstdint", "limits", "optional", "string", "vector"}) {
    header.Line("#include <", name, ">");
  }
  header.Line();
  IncludeEnums(catalog.PublicOps(), header);
  for (const char* name : {"scalar", "tensor"}) {
    header.Line("#include \"skiff/", name, ".h\"");
  }
  header.Line(
      "\n/// One function for each op. Inputs are never written, and results are new tensors.");
  header.Line("namespace skiff::ops {\n");

  Code source;
  source.Line("#include \"skiff/ops.h\"\n\n#include \"core/api/op_functions.h\"\n");
  source.Line("namespace skiff::ops {\n");

  for (const OpSpec* op : catalog.PublicOps()) {
    EmitDeclaration(*op, "SKIFF_API", header);
    EmitDefinition(*op, "Invoke", source);
  }
  header.Line("}  // namespace skiff::ops");
  header.CloseGuard();
  source.Line("}  // namespace skiff::ops");

  // Each enum has a header of its own, so that adding one does not rebuild every kernel.
  for (const auto& entry : catalog.enums) {
    const std::string path = EnumHeaderPath(entry.first);
    files["include/" + path] = EnumsHeader(absl::StripPrefix(path, "skiff/"), "skiff", {entry});
  }
  files["include/skiff/ops.h"] = header.text();
  files["api/ops.cc"] = source.text();
}

void EmitCppCalls(const Library& library, const Catalog& catalog, Files& files) {
  const std::string enums = library.name + "_enums.h";
  Code code;
  code.OpenGuard("plugins/" + library.name + ".h");
  code.Line("#include <limits>\n\n#include \"", enums, "\"\n#include \"skiff/call.h\"\n");
  code.Line(
      "/// One function for each op. They work once skiff::LoadOpLibrary has loaded the plug-in.");
  code.Line("namespace ", library.name, " {\n");
  for (const char* name : {"DataType", "Scalar", "Tensor", "ToOpArgument"}) {
    code.Line("using skiff::", name, ";");
  }
  code.Line();
  for (const OpSpec* op : catalog.PublicOps()) {
    EmitDeclaration(*op, "inline", code);
    EmitDefinition(*op, "skiff::CallOpGrouped", code);
  }
  code.Line("}  // namespace ", library.name);
  code.CloseGuard();
  files["include/" + library.name + ".h"] = code.text();
  files["include/" + enums] = EnumsHeader("plugins/" + enums, library.name, catalog.enums);
}

}  // namespace skiff::opgen
