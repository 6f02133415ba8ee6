#include <array>

#include "absl/strings/str_replace.h"
#include "tools/opgen/api_signature.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/library.h"
#include "tools/opgen/managed_code.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

constexpr Language kJava = Language::kJava;

// The class that the methods are in. Those of a plug-in call their ops by name.
struct Owner {
  std::string name;
  bool is_plugin;
};

std::string NameOf(const Parameter& parameter) { return VariableName(kJava, parameter.name); }

bool IsArray(const Parameter& parameter) {
  return parameter.attr != nullptr && IsList(*parameter.attr);
}

bool IsNullable(const Parameter& parameter) {
  return parameter.attr != nullptr && parameter.attr->nullable();
}

// For an array, this is the type of its elements.
std::string ElementType(const Parameter& parameter) {
  if (parameter.input != nullptr) return parameter.input->list ? "List<Tensor>" : "Tensor";
  constexpr std::array<std::string_view, 11> kTypes = {"boolean", "long",   "double", "Number",
                                                       "String",  "",       "",       "long",
                                                       "double",  "Number", "String"};
  const std::string_view type = kTypes[static_cast<int>(parameter.attr->kind)];
  return std::string(type.empty() ? EnumClass(*parameter.attr) : type);
}

std::string Declaration(const Parameter& parameter, std::string_view array_suffix) {
  return absl::StrCat(ElementType(parameter), IsArray(parameter) ? array_suffix : "", " ",
                      NameOf(parameter));
}

std::string_view OutputType(const OperandSpec& output) {
  return output.list ? "TensorList" : "Tensor";
}

// Each of `paragraphs` starts a line.
void Javadoc(const Strings& paragraphs, Code& code) {
  constexpr size_t kLongestOneLine = 88;
  const std::string& first = paragraphs[0];
  if (paragraphs.size() == 1 && first.size() <= kLongestOneLine) {
    return code.Comment(first + " */", "/**");
  }
  code.Line("/**");
  for (const std::string& paragraph : paragraphs) {
    paragraph.empty() ? code.Line(" *") : code.Comment(paragraph, " *");
  }
  code.Line(" */");
}

void EmitField(const Parameter& option, Code& code) {
  std::string declaration = Declaration(option, "[]");
  if (option.input != nullptr) {
    if (option.input->list) declaration += " = new ArrayList<>()";
  } else if (!IsNullable(option)) {
    declaration += " = " + Literal(kJava, *option.attr, DefaultOf(*option.attr));
  } else {
    code.Line("private boolean ", NameOf(option), "_given;");
    declaration += " = " + Literal(kJava, *option.attr, Placeholder(*option.attr));
  }
  code.Line("private ", declaration, ";");
}

void EmitSetter(const OpSpec& op, const Parameter& option, Code& code) {
  const std::string name = NameOf(option);
  Javadoc({Markup(kJava, op, option)}, code);
  code.Open("public ", CamelCase(op.name), "Options ", name, "(", Declaration(option, "..."),
            ") {");
  if (option.input != nullptr && option.input->list) {
    code.Line("this.", name, " = new ArrayList<>(", name, ");");
  } else {
    code.Line("this.", name, " = ", name, IsArray(option) ? ".clone();" : ";");
  }
  if (IsNullable(option)) code.Line("this.", name, "_given = true;");
  code.Line("return this;");
  code.Close("}");
}

void EmitOptions(const Owner& owner, const OpSpec& op, const ApiSignature& signature, Code& code) {
  const std::string type = CamelCase(op.name) + "Options";
  code.Line("/** The optional arguments of {@link ", owner.name, "#", VariableName(kJava, op.name),
            "}. */");
  code.Open("public static final class ", type, " {");
  for (const Parameter& option : signature.options) EmitField(option, code);
  code.Line();
  code.Line("/** Starts from the defaults. */");
  code.Line("public ", type, "() {}");
  for (const Parameter& option : signature.options) {
    code.Line();
    EmitSetter(op, option, code);
  }
  code.Close("}\n");
}

void EmitResult(const Owner& owner, const OpSpec& op, Code& code) {
  const std::string type = CamelCase(op.name) + "Result";
  code.Line("/** The results of {@link ", owner.name, "#", VariableName(kJava, op.name), "}. */");
  code.Open("public static final class ", type, " implements AutoCloseable {");
  for (const OperandSpec& output : op.outputs) {
    code.Line("private final ", OutputType(output), " ", VariableName(kJava, output.name), ";");
  }
  code.Line();
  code.Open("private ", type,
            owner.is_plugin ? "(List<TensorList> groups) {" : "(List<List<Tensor>> groups) {");
  for (int i = 0; const OperandSpec& output : op.outputs) {
    const std::string group = absl::StrCat("groups.get(", i++, ")");
    code.Line("this.", VariableName(kJava, output.name), " = ",
              !output.list      ? group + ".get(0)"
              : owner.is_plugin ? group
                                : "new TensorList(" + group + ")",
              ";");
  }
  code.Close("}\n");
  for (const OperandSpec& output : op.outputs) {
    Javadoc({Markup(kJava, op, output.doc)}, code);
    code.Open("public ", OutputType(output), " ", VariableName(kJava, output.name), "() {");
    code.Line("return ", VariableName(kJava, output.name), ";");
    code.Close("}\n");
  }
  code.Line("/** Closes every result. */");
  code.Line("@Override");
  code.Open("public void close() {");
  for (const OperandSpec& output : op.outputs) {
    code.Line(VariableName(kJava, output.name), ".close();");
  }
  code.Close("}");
  code.Close("}\n");
}

// Writes the Javadoc and the first line of the overload with options, or of that without.
void EmitHeading(const OpSpec& op, const ApiSignature& signature, bool with_options, Code& code) {
  // Ops.reshape(x, 2, 3) is clear only where nothing else could be a number.
  const std::string_view array_suffix = op.attrs.size() == 1 && !with_options ? "..." : "[]";
  Strings doc = {Markup(kJava, op, op.summary), ""};
  if (!op.description.empty())
    doc.insert(doc.end(), {"<p>" + Markup(kJava, op, op.description), ""});
  Strings parameters;
  for (const Parameter& parameter : signature.required) {
    doc.push_back(absl::StrCat("@param ", NameOf(parameter), " ", Markup(kJava, op, parameter)));
    parameters.push_back(Declaration(parameter, array_suffix));
  }
  if (with_options) {
    doc.emplace_back("@param options The optional arguments.");
    parameters.push_back(CamelCase(op.name) + "Options options");
  }
  const bool several = op.outputs.size() > 1;
  doc.push_back("@return " + (several ? "Every output." : Markup(kJava, op, op.outputs[0].doc)));
  Javadoc(doc, code);
  const std::string result =
      several ? CamelCase(op.name) + "Result" : std::string(OutputType(op.outputs[0]));
  code.List(absl::StrCat("public static ", result, " ", VariableName(kJava, op.name), "("),
            parameters, ") {");
}

void EmitNativeCall(const OpSpec& op, const ApiSignature& signature, Code& code) {
  const std::string name = CamelCase(op.name);
  Strings arguments;
  for (const Parameter& parameter : signature.required) arguments.push_back(NameOf(parameter));
  for (const Parameter& option : signature.options) {
    if (IsNullable(option)) arguments.push_back("options." + NameOf(option) + "_given");
    arguments.push_back("options." + NameOf(option));
  }
  const std::string wrapper = op.outputs.size() > 1 ? "new " + name + "Result("
                              : op.outputs[0].list  ? "new TensorList("
                                                    : "";
  code.BodyList(absl::StrCat("return ", wrapper, "Native.op", name, "("), arguments,
                wrapper.empty() ? ");" : "));");
}

void EmitNamedCall(const OpSpec& op, const ApiSignature& signature, Code& code) {
  Strings arguments = {absl::StrCat("\"", op.name, "\"")};
  for (const Parameter& parameter : signature.required) {
    arguments.push_back(absl::StrCat("\"", parameter.name, "\", ", NameOf(parameter)));
  }
  for (const Parameter& option : signature.options) {
    const std::string field = "options." + NameOf(option);
    arguments.push_back(absl::StrCat(
        "\"", option.name, "\", ",
        IsNullable(option) ? absl::StrCat(field, "_given ? ", field, " : null") : field));
  }
  if (op.outputs.size() > 1) {
    return code.BodyList("return new " + CamelCase(op.name) + "Result(call_(", arguments, "));");
  }
  code.BodyList("return call_(", arguments, op.outputs[0].list ? ").get(0);" : ").get(0).get(0);");
}

void EmitOp(const Owner& owner, const OpSpec& op, Code& code) {
  const ApiSignature signature(op);
  if (!signature.options.empty()) {
    EmitHeading(op, signature, /*with_options=*/false, code);
    Strings arguments;
    for (const Parameter& parameter : signature.required) arguments.push_back(NameOf(parameter));
    arguments.push_back("new " + CamelCase(op.name) + "Options()");
    code.BodyList(absl::StrCat("return ", VariableName(kJava, op.name), "("), arguments, ");");
    code.Line("}\n");
  }
  EmitHeading(op, signature, /*with_options=*/!signature.options.empty(), code);
  (owner.is_plugin ? EmitNamedCall : EmitNativeCall)(op, signature, code);
  code.Line("}\n");
  if (!signature.options.empty()) EmitOptions(owner, op, signature, code);
  if (op.outputs.size() > 1) EmitResult(owner, op, code);
}

void EmitCallByName(Code& code) {
  Javadoc({"Calls an op that is known only at run time.", "",
           "@param op Its name in the op reference, such as {@code \"leaky_relu\"}.",
           "@param arguments Its inputs and attributes, by their names there. A value is a tensor,"
           " a boolean, a number, a string or an enum, or else an array or a list of one of those."
           " Null leaves a parameter out.",
           "@return The outputs in order, with the members of a list in line.",
           "@throws SkiffException.NotFound If there is no such op."},
          code);
  code.Open("public static TensorList call(String op, Map<String, ?> arguments) {");
  code.Line("return new TensorList(Native.callOpByName(op, arguments));");
  code.Close("}\n");
  Javadoc({"As {@link #call}, with a list of tensors for each of the op's outputs."}, code);
  code.Open("public static List<TensorList> callGrouped(String op, Map<String, ?> arguments) {");
  code.Line("return TensorList.ofEach(Native.callOpGroupedByName(op, arguments));");
  code.Close("}\n");
}

std::string OpsClass(const Catalog& catalog) {
  Code code;
  code.Line(
      "package dev.skiff;\n\nimport java.util.ArrayList;\nimport java.util.List;\nimport "
      "java.util.Map;\n");
  Javadoc({"One method for each op.", "",
           "<p>Inputs are never written, and results are new tensors, which the caller or a"
           " {@link TensorScope} closes. Arguments that do not suit an op throw"
           " {@link SkiffException.InvalidArgument}.",
           "",
           "<p>A call with a symbolic tensor among its arguments is recorded in that tensor's"
           " {@link GraphBuilder} instead of run."},
          code);
  code.Open("public final class Ops {");
  EmitCallByName(code);
  for (const OpSpec* op : catalog.PublicOps()) EmitOp({"Ops", /*is_plugin=*/false}, *op, code);
  code.Line("private Ops() {}");
  code.Close("}");
  return code.text();
}

void EmitEnum(std::string_view owner, std::string_view name, const Strings& values, Code& code) {
  code.Line("/** A choice that methods of {@link ", owner, "} take. */");
  code.Open("public enum ", name, " {");
  for (const std::string& value : values) {
    code.Line("/** Paddle's {@code \"", value, "\"}. */");
    code.Line(ConstantName(kJava, value), "(\"", value, "\")", value == values.back() ? ";" : ",");
  }
  code.Line();
  code.Line("private final String spelling;\n");
  code.Open(name, "(String spelling) {");
  code.Line("this.spelling = spelling;");
  code.Close("}\n");
  code.Line("/** The name that Paddle and the op reference use. */");
  code.Line("@Override");
  code.Open("public String toString() {");
  code.Line("return spelling;");
  code.Close("}");
  code.Close("}");
}

}  // namespace

void EmitJava(const Catalog& catalog, Files& files) {
  files["java/dev/skiff/Ops.java"] = OpsClass(catalog);
  for (const auto& [name, values] : catalog.enums) {
    Code code;
    code.Line("package dev.skiff;\n");
    EmitEnum("Ops", name, values, code);
    files[absl::StrCat("java/dev/skiff/", name, ".java")] = code.text();
  }
}

void EmitJavaCalls(const Library& library, const Catalog& catalog, Files& files) {
  const Owner owner{library.ClassName(), /*is_plugin=*/true};
  Code code;
  code.Line("package ", library.java_package, ";\n");
  for (const char* name : {"DataType", "Ops", "Tensor", "TensorList"}) {
    code.Line("import dev.skiff.", name, ";");
  }
  for (const char* name : {"ArrayList", "HashMap", "List", "Map"})
    code.Line("import java.util.", name, ";");
  code.Line();
  Javadoc({"One method for each op of the plug-in " + library.name +
           ". They work as those of {@link Ops} do, once {@link dev.skiff.OpRegistry#loadOpLibrary}"
           " has loaded it."},
          code);
  code.Open("public final class ", owner.name, " {");
  for (const OpSpec* op : catalog.PublicOps()) EmitOp(owner, *op, code);
  for (const auto& [name, values] : catalog.enums) {
    EmitEnum(owner.name, name, values, code);
    code.Line();
  }
  code.Open("private static List<TensorList> call_(String op, Object... namesAndValues) {");
  code.Line("Map<String, Object> arguments = new HashMap<>();");
  code.Open("for (int i = 0; i < namesAndValues.length; i += 2) {");
  code.Line("arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);");
  code.Close("}");
  code.Line("return Ops.callGrouped(op, arguments);");
  code.Close("}\n");
  code.Line("private ", owner.name, "() {}");
  code.Close("}");
  files[absl::StrCat("java/", absl::StrReplaceAll(library.java_package, {{".", "/"}}), "/",
                     owner.name, ".java")] = code.text();
}

}  // namespace skiff::opgen
