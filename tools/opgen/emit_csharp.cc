#include <array>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "tools/opgen/api_signature.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/managed_code.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

constexpr Language kCsharp = Language::kCsharp;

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

void EmitMethod(const OpSpec& op, Code& code) {
  const ApiSignature signature(op);
  EmitMethodDoc(op, signature, code);
  Method method;
  for (const Parameter& parameter : signature.required) method.AddRequired(parameter);
  for (const Parameter& option : signature.options) method.AddOptional(option);

  const std::string name = CamelCase(op.name);
  const std::string result = op.outputs.size() > 1 ? name + "Result" : OutputType(op.outputs[0]);
  const bool wrapped = result != "Tensor";
  code.List(absl::StrCat("public static ", result, " ", name, "("), method.parameters, ") =>");
  code.BodyList(absl::StrCat(wrapped ? "new(" : "", "Native.Op", name, "("), method.arguments,
                wrapped ? "));" : ");");
}

void EmitResult(const OpSpec& op, Code& code) {
  const std::string type = CamelCase(op.name) + "Result";
  Doc("summary", "The results of <see cref=\"Ops." + CamelCase(op.name) + "\"/>.", code);
  code.Line("public sealed class ", type, " : IDisposable");
  code.Open("{");
  code.Line("internal ", type, "(IReadOnlyList<IReadOnlyList<Tensor>> groups)");
  code.Open("{");
  for (int i = 0; const OperandSpec& output : op.outputs) {
    const std::string group = absl::StrCat("groups[", i++, "]");
    code.Line(CamelCase(output.name), " = ", output.list ? "new(" + group + ")" : group + "[0]",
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
  code.Line("public static partial class Ops");
  code.Open("{");
  for (int count = 0; const OpSpec* op : catalog.PublicOps()) {
    if (count++ > 0) code.Line();
    EmitMethod(*op, code);
  }
  code.Close("}");
  for (const OpSpec* op : catalog.PublicOps()) {
    if (op->outputs.size() == 1) continue;
    code.Line();
    EmitResult(*op, code);
  }
  return code.text();
}

std::string EnumsFile(const Catalog& catalog) {
  Code code = NewFile();
  for (const auto& [name, values] : catalog.enums) {
    code.Line();
    Doc("summary", "A choice that methods of <see cref=\"Ops\"/> take.", code);
    code.Line("public enum ", name);
    code.Open("{");
    for (const std::string& value : values) {
      Doc("summary", "Paddle's <c>\"" + value + "\"</c>.", code);
      code.Line(ConstantName(kCsharp, value), ",");
    }
    code.Close("}");
  }
  return code.text();
}

}  // namespace

void EmitCsharp(const Catalog& catalog, Files& files) {
  files["csharp/Ops.cs"] = OpsFile(catalog);
  files["csharp/OpEnums.cs"] = EnumsFile(catalog);
}

}  // namespace skiff::opgen
