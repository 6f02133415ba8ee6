#include <array>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "tools/opgen/api_signature.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/library.h"
#include "tools/opgen/managed_code.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

constexpr Language kCsharp = Language::kCsharp;

// The class that the methods are in. Those of a plug-in call their ops by name.
struct Owner {
  std::string name;
  bool is_plugin;
};

Code NewFile() {
  Code code(/*indent_step=*/4);
  code.Line("namespace Skiff;");
  return code;
}

// For a list attribute, this is the type of its elements.
std::string ElementType(const Parameter& parameter) {
  if (parameter.input != nullptr) return parameter.input->list ? "IReadOnlyList<Tensor>" : "Tensor";
  constexpr std::array<std::string_view, 11> kTypes = {
      "bool", "long", "double", "Scalar", "string", "", "", "long", "double", "Scalar", "string"};
  const std::string_view type = kTypes[static_cast<int>(parameter.attr->kind)];
  return std::string(type.empty() ? EnumClass(*parameter.attr) : type);
}

std::string OutputType(const OperandSpec& output) { return output.list ? "TensorList" : "Tensor"; }

// Whether C# can state an option's default in a signature. Any other default is null there.
bool HasConstantDefault(const Parameter& option) {
  const AttrSpec* attr = option.attr;
  return attr != nullptr && !attr->nullable() && !IsList(*attr) && attr->kind != AttrKind::kScalar;
}

// What a method declares, and what it passes to its wrapper.
struct Method {
  void AddRequired(const Parameter& parameter) {
    const std::string name = VariableName(kCsharp, parameter.name);
    const std::string type = ElementType(parameter);
    const bool list = parameter.attr != nullptr && IsList(*parameter.attr);
    parameters.push_back((list ? "ReadOnlySpan<" + type + ">" : type) + " " + name);
    arguments.push_back(name);
  }

  void AddOptional(const Parameter& parameter) {
    const std::string name = VariableName(kCsharp, parameter.name);
    const std::string type = ElementType(parameter);
    if (parameter.input != nullptr) {
      parameters.push_back(absl::StrCat(type, "? ", name, " = null"));
      arguments.push_back(parameter.input->list ? name + " ?? []" : name);
      return;
    }
    const AttrSpec& attr = *parameter.attr;
    const std::string value =
        Literal(kCsharp, attr, attr.nullable() ? Placeholder(attr) : DefaultOf(attr));
    if (!HasConstantDefault(parameter)) {
      parameters.push_back(absl::StrCat(type, IsList(attr) ? "[]? " : "? ", name, " = null"));
      if (attr.nullable()) arguments.push_back(name + " is not null");
      arguments.push_back(absl::StrCat(name, " ?? ", value));
    } else {
      parameters.push_back(absl::StrCat(type, " ", name, " = ", value));
      arguments.push_back(name);
    }
  }

  Strings parameters;
  Strings arguments;
};

void Doc(std::string_view tag, std::string_view markup, Code& code) {
  if (!markup.empty()) code.Comment(absl::StrCat("<", tag, ">", markup, "</", tag, ">"), "///");
}

std::string DocName(const Parameter& parameter) {
  return std::string(absl::StripPrefix(VariableName(kCsharp, parameter.name), "@"));
}

void EmitMethodDoc(const OpSpec& op, const ApiSignature& signature, Code& code) {
  std::vector<Parameter> parameters = signature.required;
  parameters.insert(parameters.end(), signature.options.begin(), signature.options.end());
  std::map<std::string, std::string> links;
  for (const Parameter& parameter : parameters) {
    links["<c>" + DocName(parameter) + "</c>"] = "<paramref name=\"" + DocName(parameter) + "\"/>";
  }
  const auto prose = [&](const auto& source) {
    return absl::StrReplaceAll(Markup(kCsharp, op, source), links);
  };

  Doc("summary", prose(op.summary), code);
  Doc("remarks", prose(op.description), code);
  for (const Parameter& parameter : parameters) {
    // The prose states a default only where the signature cannot.
    const std::string text =
        HasConstantDefault(parameter) ? prose(parameter.doc) : prose(parameter);
    code.Comment(absl::StrCat("<param name=\"", DocName(parameter), "\">", text, "</param>"),
                 "///");
  }
  Doc("returns", op.outputs.size() > 1 ? "Every output." : prose(op.outputs[0].doc), code);
}

void EmitNamedCall(const OpSpec& op, const ApiSignature& signature, Code& code) {
  Strings arguments = {absl::StrCat("\"", op.name, "\"")};
  for (const auto* parameters : {&signature.required, &signature.options}) {
    for (const Parameter& parameter : *parameters) {
      std::string value = VariableName(kCsharp, parameter.name);
      const AttrSpec* attr = parameter.attr;
      if (attr != nullptr && attr->kind == AttrKind::kEnum)
        value = absl::StrCat("Name_(", value, ")");
      if (attr != nullptr && attr->required() && IsList(*attr)) value += ".ToArray()";
      arguments.push_back(absl::StrCat("(\"", parameter.name, "\", ", value, ")"));
    }
  }
  const bool several = op.outputs.size() > 1;
  code.BodyList(several ? "new(Ops.CallGrouped(" : "Ops.CallGrouped(", arguments,
                several              ? "));"
                : op.outputs[0].list ? ")[0];"
                                     : ")[0][0];");
}

void EmitMethod(const Owner& owner, const OpSpec& op, Code& code) {
  const ApiSignature signature(op);
  EmitMethodDoc(op, signature, code);
  Method method;
  for (const Parameter& parameter : signature.required) method.AddRequired(parameter);
  for (const Parameter& option : signature.options) method.AddOptional(option);

  const std::string name = CamelCase(op.name);
  const std::string result = op.outputs.size() > 1 ? name + "Result" : OutputType(op.outputs[0]);
  const bool wrapped = result != "Tensor";
  code.List(absl::StrCat("public static ", result, " ", name, "("), method.parameters, ") =>");
  if (owner.is_plugin) return EmitNamedCall(op, signature, code);
  code.BodyList(absl::StrCat(wrapped ? "new(" : "", "Native.Op", name, "("), method.arguments,
                wrapped ? "));" : ");");
}

void EmitResult(const Owner& owner, const OpSpec& op, Code& code) {
  const std::string type = CamelCase(op.name) + "Result";
  Doc("summary", "The results of <see cref=\"" + owner.name + "." + CamelCase(op.name) + "\"/>.",
      code);
  code.Line("public sealed class ", type, " : IDisposable");
  code.Open("{");
  code.Line("internal ", type, "(IReadOnlyList<",
            owner.is_plugin ? "TensorList" : "IReadOnlyList<Tensor>", "> groups)");
  code.Open("{");
  for (int i = 0; const OperandSpec& output : op.outputs) {
    const std::string group = absl::StrCat("groups[", i++, "]");
    code.Line(CamelCase(output.name), " = ",
              !output.list      ? group + "[0]"
              : owner.is_plugin ? group
                                : "new(" + group + ")",
              ";");
  }
  code.Close("}\n");
  for (const OperandSpec& output : op.outputs) {
    Doc("summary", Markup(kCsharp, op, output.doc), code);
    code.Line("public ", OutputType(output), " ", CamelCase(output.name), " { get; }\n");
  }
  Doc("summary", "Disposes of every result.", code);
  code.Line("public void Dispose()");
  code.Open("{");
  for (const OperandSpec& output : op.outputs) code.Line(CamelCase(output.name), ".Dispose();");
  code.Close("}");
  code.Close("}");
}

void EmitNamesOfEnums(const Catalog& catalog, Code& code) {
  for (const auto& [name, values] : catalog.enums) {
    code.Line();
    code.Line("private static string? Name_(", name, "? value) => value switch");
    code.Open("{");
    for (const std::string& value : values) {
      code.Line(name, ".", ConstantName(kCsharp, value), " => \"", value, "\",");
    }
    code.Line("_ => value?.ToString(),");
    code.Close("};");
  }
}

void EmitClass(const Owner& owner, const Catalog& catalog, Code& code) {
  code.Line("public static partial class ", owner.name);
  code.Open("{");
  for (int count = 0; const OpSpec* op : catalog.PublicOps()) {
    if (count++ > 0) code.Line();
    EmitMethod(owner, *op, code);
  }
  if (owner.is_plugin) EmitNamesOfEnums(catalog, code);
  code.Close("}");
  for (const OpSpec* op : catalog.PublicOps()) {
    if (op->outputs.size() == 1) continue;
    code.Line();
    EmitResult(owner, *op, code);
  }
}

std::string OpsFile(const Catalog& catalog) {
  Code code = NewFile();
  code.Line();
  Doc("summary", "One method for each op.", code);
  Doc("remarks",
      "Inputs are never written, and results are new tensors, which the caller disposes of."
      " Given a symbolic tensor, a method records the op in its <see cref=\"GraphBuilder\"/>"
      " instead of running it. Arguments that do not suit an op throw"
      " <see cref=\"InvalidArgumentException\"/>.",
      code);
  EmitClass({"Ops", /*is_plugin=*/false}, catalog, code);
  return code.text();
}

void EmitEnums(const std::string& owner, const Catalog& catalog, Code& code) {
  for (const auto& [name, values] : catalog.enums) {
    code.Line();
    Doc("summary", "A choice that methods of <see cref=\"" + owner + "\"/> take.", code);
    code.Line("public enum ", name);
    code.Open("{");
    for (const std::string& value : values) {
      Doc("summary", "Paddle's <c>\"" + value + "\"</c>.", code);
      code.Line(ConstantName(kCsharp, value), ",");
    }
    code.Close("}");
  }
}

}  // namespace

void EmitCsharp(const Catalog& catalog, Files& files) {
  files["csharp/Ops.cs"] = OpsFile(catalog);
  Code enums = NewFile();
  EmitEnums("Ops", catalog, enums);
  files["csharp/OpEnums.cs"] = enums.text();
}

void EmitCsharpCalls(const Library& library, const Catalog& catalog, Files& files) {
  const Owner owner{library.ClassName(), /*is_plugin=*/true};
  Code code(/*indent_step=*/4);
  code.Line("#nullable enable\nusing System;\nusing System.Collections.Generic;\nusing Skiff;\n");
  code.Line("namespace ", library.csharp_namespace, ";\n");
  Doc("summary", "One method for each op of the plug-in " + library.name + ".", code);
  Doc("remarks",
      "They work as those of <see cref=\"Ops\"/> do, once <see cref=\"OpRegistry.LoadOpLibrary\"/>"
      " has loaded it.",
      code);
  EmitClass(owner, catalog, code);
  EmitEnums(owner.name, catalog, code);
  files["csharp/" + owner.name + ".cs"] = code.text();
}

}  // namespace skiff::opgen
