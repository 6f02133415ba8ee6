// A Java class, which owns a native object through a Handle and calls its wrappers.
#include <algorithm>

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

// One overload of a method.
struct Signature {
  static Signature Of(const Call& call) {
    Signature signature{call.is_factory, call.ReturnType(kJava),
                        MethodName(kJava, call.method->name())};
    for (const Parameter& parameter : call.parameters) {
      signature.parameters.push_back(
          {parameter.type->java.name, VariableName(kJava, parameter.name)});
    }
    return signature;
  }

  Strings Each(std::string JavaParameter::* part) const {
    Strings parts;
    for (const JavaParameter& parameter : parameters) parts.push_back(parameter.*part);
    return parts;
  }

  bool is_static;
  std::string returns;
  std::string name;
  std::vector<JavaParameter> parameters = {};
  bool reads_stream = false;
};

// SWIG gives its first letter in lower case.
std::string NativeCall(const Call& call) {
  std::string name = call.native;
  name[0] = absl::ascii_tolower(name[0]);
  return "Native." + name + "(";
}

void OpenMethod(const Signature& signature, Code& code) {
  Strings declarations;
  for (const JavaParameter& parameter : signature.parameters) {
    declarations.push_back(parameter.type + " " + parameter.name);
  }
  code.List(absl::StrCat("public ", signature.is_static ? "static " : "", signature.returns, " ",
                         signature.name, "("),
            declarations, signature.reads_stream ? ") throws IOException {" : ") {");
}

// A method that calls another overload, with `arguments`.
void EmitForwarder(const Signature& signature, const Strings& arguments, Code& code) {
  OpenMethod(signature, code);
  code.BodyList(absl::StrCat(signature.returns != "void" ? "return " : "", signature.name, "("),
                arguments, ");");
  code.Line("}\n");
}

std::string LinkTo(const Signature& signature) {
  return absl::StrCat("{@link #", signature.name, "(",
                      absl::StrJoin(signature.Each(&JavaParameter::type), ", "), ")}");
}

// Java has no default arguments, so each of the trailing options gets an overload without it.
void EmitShorterOverloads(const Call& call, Signature signature, Code& code) {
  std::vector<JavaParameter>& parameters = signature.parameters;
  while (!parameters.empty() && call.parameters[parameters.size() - 1].type->options != nullptr) {
    code.Line("/** As ", LinkTo(signature), ", with the default options. */");
    Strings arguments = signature.Each(&JavaParameter::name);
    arguments.back() = "new " + parameters.back().type + "()";
    parameters.pop_back();
    EmitForwarder(signature, arguments, code);
  }
}

// The arguments of a stoppable call's native function, within the work of a Run named `run`.
Strings WithinRun(Strings arguments) {
  arguments.back() = "run.options";
  arguments.insert(arguments.end(), {"nanos", "monitor"});
  return arguments;
}

void EmitBody(const std::string& owner, const Call& call, Code& code) {
  const std::string native = NativeCall(call);
  const std::string give = call.returns != nullptr ? "return " : "";
  Strings arguments = call.Arguments(kJava);
  if (!call.is_factory) arguments.insert(arguments.begin(), "this");
  if (!call.path_to_log.empty()) {
    arguments.push_back("monitor");
    code.Line("  return Monitor.logged(", VariableName(kJava, call.log_parameter),
              call.LogPath(kJava), ", ", owner, "::close, monitor ->");
    code.BodyList("    new " + owner + "(" + native, arguments, ")));");
  } else if (call.returns_object()) {
    code.BodyList("return new " + call.returns->name + "(" + native, arguments, "));");
  } else if (call.is_stoppable()) {
    code.Line("  Run run = new Run(", arguments.back(), ");");
    code.Line("  ", give, "run.executeInterruptibly((nanos, monitor) -> {");
    code.BodyList("  " + give + native, WithinRun(arguments), ");");
    if (call.returns == nullptr) code.Line("    return null;");
    code.Line("  });");
  } else {
    code.BodyList(give + native, arguments, ");");
  }
}

// A form of file or image that only Java has, and the function that makes one of the other forms
// from it.
struct OwnForm {
  JavaParameter parameter;
  std::string converter;
  std::string doc;
};

void EmitOwnForm(const Prose& prose, const Call& call, const OwnForm& form, Code& code) {
  Signature signature = Signature::Of(call);
  signature.parameters[call.file] = form.parameter;
  signature.reads_stream = form.parameter.type == "InputStream";
  Strings arguments = signature.Each(&JavaParameter::name);
  arguments[call.file] = absl::StrCat(form.converter, "(", form.parameter.name, ")");
  prose.WriteMethod(*call.method, code, form.doc);
  EmitForwarder(signature, arguments, code);
  EmitShorterOverloads(call, signature, code);
}

void EmitAsyncForm(const std::string& owner, const Call& call, Code& code) {
  Signature signature = Signature::Of(call);
  code.Line("/**");
  code.Comment(absl::StrCat("Starts ", LinkTo(signature),
                            " on the options' executor. This object may be closed at once",
                            call.file >= 0 ? ", but the image must not change" : "",
                            ". To cancel the future stops the work."),
               " *");
  code.Line(" */");
  const bool is_primitive = !call.returns->java_box.empty();
  signature.returns =
      "CompletableFuture<" + (is_primitive ? call.returns->java_box : signature.returns) + ">";
  signature.name += "Async";
  OpenMethod(signature, code);
  Strings arguments = call.Arguments(kJava);
  arguments.insert(arguments.begin(), "shared");
  code.Line("  ", owner, " shared = new ", owner, "(this);");
  code.Line("  return AsyncRun.submit(", arguments.back(), ", shared::close, run ->");
  code.Line("      run.executeInterruptibly((nanos, monitor) ->");
  code.BodyList("        " + NativeCall(call), WithinRun(arguments), ")));");
  code.Line("}\n");
  EmitShorterOverloads(call, signature, code);
}

void EmitSuppliedForm(const Call& call, Code& code) {
  Signature signature = Signature::Of(call);
  code.Line("/** As ", LinkTo(signature), ", with the default models, from their package. */");
  const Strings supplied = call.Supplied(kJava);
  const Strings arguments = signature.Each(&JavaParameter::name);
  Call rest = call;
  rest.parameters.erase(rest.parameters.begin(), rest.parameters.begin() + std::ssize(supplied));
  signature = Signature::Of(rest);
  OpenMethod(signature, code);
  code.BodyList(absl::StrCat("return ", call.method->supplier(), ".supply((",
                             absl::StrJoin(supplied, ", "), ") -> ", signature.name, "("),
                arguments, "));");
  code.Line("}\n");
  EmitShorterOverloads(rest, signature, code);
}

void EmitIterator(const def::Class& declared, const Call& member, Code& code) {
  const std::string name = MethodName(kJava, member.method->name());
  code.Line("/** Calls {@code ", name, "} for each in turn. It can go on past one that throws. */");
  code.Line("@Override");
  code.Open("public Iterator<", member.ReturnType(kJava), "> iterator() {");
  code.Line("return new Numbered<>(", MethodName(kJava, declared.sequence().count()),
            "(), this::", name, ");");
  code.Close("}\n");
}

}  // namespace

void EmitJavaClass(const Api& api, const def::Class& declared, Code& code) {
  const Prose prose(api, kJava);
  const std::string& name = declared.name();
  const std::vector<Call> calls = CallsOf(api, declared);
  const Call* member = MemberOf(declared, calls);
  prose.Write(declared.doc(), code, "Any number of threads may use it at once.");
  code.Open("public final class ", name, " implements AutoCloseable",
            member != nullptr ? ", Iterable<" + member->ReturnType(kJava) + ">" : "", " {");
  code.Line("final Handle handle;\n");
  code.Open(name, "(long address) {");
  code.Line("handle = new Handle(this, address, Native::free", name, ");");
  code.Close("}\n");
  if (std::ranges::any_of(calls, &Call::has_async_form)) {
    code.Open("private ", name, "(", name, " shared) {");
    code.Line("handle = shared.handle.shareWith(this);");
    code.Line("Cleaner.keepAlive(shared);");
    code.Close("}\n");
  }
  for (const Call& call : calls) {
    prose.WriteMethod(*call.method, code, call.file_doc);
    OpenMethod(Signature::Of(call), code);
    EmitBody(name, call, code);
    code.Line("}\n");
    EmitShorterOverloads(call, Signature::Of(call), code);
    if (call.method->has_supplier()) EmitSuppliedForm(call, code);
    if (call.has_async_form()) EmitAsyncForm(name, call, code);
    if (call.takes_file_as("bytes")) {
      EmitOwnForm(prose, call,
                  {{"InputStream", "encoded"}, "Streams.readImage", call.FileIs(kStreamForm)},
                  code);
    } else if (call.takes_file_as("pixels")) {
      EmitOwnForm(prose, call,
                  {{"BufferedImage", VariableName(kJava, call.method->parameter(call.file).name())},
                   "BufferedImages.pixelsOf",
                   call.FileIs("of any type.")},
                  code);
    }
  }
  if (member != nullptr) EmitIterator(declared, *member, code);
  code.Line("/** Frees it, as soon as the calls that are under way have finished. */");
  code.Line("@Override");
  code.Open("public void close() {");
  code.Line("handle.close();");
  code.Close("}");
  code.Close("}");
}

}  // namespace skiff::opgen::api
