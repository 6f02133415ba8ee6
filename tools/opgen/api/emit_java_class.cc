// A Java class, which owns a native object through a Handle and calls its wrappers.
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kJava = Language::kJava;

using Strings = std::vector<std::string>;

struct JavaParameter {
  std::string type;
  std::string name;
};
using JavaParameters = std::vector<JavaParameter>;

JavaParameters ParametersOf(const Call& call) {
  JavaParameters parameters;
  for (const Parameter& parameter : call.parameters) {
    parameters.push_back({parameter.type->java.name, VariableName(kJava, parameter.name)});
  }
  return parameters;
}

// SWIG gives its first letter in lower case.
std::string NativeName(std::string name) {
  name[0] = absl::ascii_tolower(name[0]);
  return name;
}

void OpenMethod(const Call& call, const JavaParameters& parameters, Code& code) {
  Strings declarations;
  for (const JavaParameter& parameter : parameters) {
    declarations.push_back(parameter.type + " " + parameter.name);
  }
  code.List(absl::StrCat("public ", call.is_factory ? "static " : "", call.ReturnType(kJava), " ",
                         MethodName(kJava, call.method->name()), "("),
            declarations, ") {");
}

// A method that calls another overload, with `arguments`.
void EmitForwarder(const Call& call, const JavaParameters& parameters, const Strings& arguments,
                   Code& code) {
  OpenMethod(call, parameters, code);
  code.BodyList(absl::StrCat(call.returns != nullptr ? "return " : "",
                             MethodName(kJava, call.method->name()), "("),
                arguments, ");");
  code.Line("}\n");
}

// Java has no default arguments, so each of the trailing options gets an overload without it.
void EmitShorterOverloads(const Call& call, JavaParameters parameters, Code& code) {
  while (!parameters.empty() && call.parameters[parameters.size() - 1].type->options != nullptr) {
    Strings types;
    Strings arguments;
    for (const JavaParameter& parameter : parameters) {
      types.push_back(parameter.type);
      arguments.push_back(parameter.name);
    }
    arguments.back() = "new " + types.back() + "()";
    parameters.pop_back();
    code.Line("/** As {@link #", MethodName(kJava, call.method->name()), "(",
              absl::StrJoin(types, ", "), ")}, with the default options. */");
    EmitForwarder(call, parameters, arguments, code);
  }
}

void EmitBody(const std::string& owner, const Call& call, Code& code) {
  const std::string native = "Native." + NativeName(call.native) + "(";
  const std::string give = call.returns != nullptr ? "return " : "";
  Strings arguments = call.Arguments(kJava);
  if (!call.is_factory) arguments.insert(arguments.begin(), "this");
  if (!call.path_to_log.empty()) {
    arguments.push_back("monitor");
    code.Line("  return Monitor.logged(", VariableName(kJava, call.log_parameter),
              call.LogPath(kJava), ", ", owner, "::close, monitor ->");
    code.BodyList("    new " + owner + "(" + native, arguments, ")));");
  } else if (call.is_factory) {
    code.BodyList("return new " + owner + "(" + native, arguments, "));");
  } else if (call.is_stoppable()) {
    code.Line("  Run run = new Run(", arguments.back(), ");");
    arguments.back() = "run.options";
    arguments.insert(arguments.end(), {"nanos", "monitor"});
    code.Line("  ", give, "run.execute((nanos, monitor) -> {");
    code.BodyList("  " + give + native, arguments, ");");
    if (call.returns == nullptr) code.Line("    return null;");
    code.Line("  });");
  } else {
    code.BodyList(give + native, arguments, ");");
  }
}

// Java's own kind of image is one more form.
void EmitBufferedImageOverloads(const Prose& prose, const Call& call, Code& code) {
  JavaParameters parameters = ParametersOf(call);
  Strings arguments;
  for (const JavaParameter& parameter : parameters) arguments.push_back(parameter.name);
  const std::string name = VariableName(kJava, call.method->parameter(call.image).name());
  parameters[call.image] = {"BufferedImage", name};
  arguments[call.image] = "BufferedImages.pixelsOf(" + name + ")";
  prose.WriteMethod(*call.method, code, "The image may be of any type.");
  EmitForwarder(call, parameters, arguments, code);
  EmitShorterOverloads(call, parameters, code);
}

}  // namespace

void EmitJavaClass(const Api& api, const def::Class& declared, Code& code) {
  const Prose prose(api, kJava);
  const std::string& name = declared.name();
  prose.Write(declared.doc(), code, "Any number of threads may use it at once.");
  code.Open("public final class ", name, " implements AutoCloseable {");
  code.Line("final Handle handle;\n");
  code.Open("private ", name, "(long address) {");
  code.Line("handle = new Handle(this, address, Native::free", name, ");");
  code.Close("}\n");
  for (const Call& call : CallsOf(api, declared)) {
    prose.WriteMethod(*call.method, code, call.image_doc);
    OpenMethod(call, ParametersOf(call), code);
    EmitBody(name, call, code);
    code.Line("}\n");
    EmitShorterOverloads(call, ParametersOf(call), code);
    if (call.image >= 0 && call.parameters[call.image].type->name == "pixels") {
      EmitBufferedImageOverloads(prose, call, code);
    }
  }
  code.Line("/** Frees it, as soon as the calls that are under way have finished. */");
  code.Line("@Override");
  code.Open("public void close() {");
  code.Line("handle.close();");
  code.Close("}");
  code.Close("}");
}

}  // namespace skiff::opgen::api
