// A C# class, which owns a native object through a SafeHandle and calls its wrappers.
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCsharp = Language::kCsharp;

using Strings = std::vector<std::string>;

void EmitSignature(const Call& call, Code& code) {
  Strings declarations;
  for (const Parameter& parameter : call.parameters) {
    const bool is_options = parameter.type->options != nullptr;
    declarations.push_back(absl::StrCat(parameter.type->csharp.name, is_options ? "? " : " ",
                                        VariableName(kCsharp, parameter.name),
                                        is_options ? " = null" : ""));
  }
  if (call.is_stoppable()) declarations.push_back("CancellationToken cancellationToken = default");
  code.List(absl::StrCat("public ", call.is_factory ? "static " : "", call.ReturnType(kCsharp), " ",
                         MethodName(kCsharp, call.method->name()), "("),
            declarations, ")");
}

void EmitStoppableCall(const Call& call, const std::string& head, Strings arguments, Code& code) {
  code.Line("using var watch = new RunWatch(new(",
            VariableName(kCsharp, call.parameters.back().name), ", cancellationToken));");
  arguments.insert(arguments.end(), {"watch.NanosecondsLeft", "watch.Monitor"});
  code.Line("try");
  code.Open("{");
  code.List(head, arguments, ");");
  code.Close("}");
  code.Line("catch (OperationCanceledException stopped)");
  code.Open("{");
  code.Line("throw watch.WithToken(stopped);");
  code.Close("}");
}

void EmitBody(const std::string& owner, const Call& call, Code& code) {
  for (const Parameter& parameter : call.parameters) {
    if (parameter.type->csharp.name != "string") continue;
    code.Line("ArgumentNullException.ThrowIfNull(", VariableName(kCsharp, parameter.name), ");");
  }
  const std::string native = "Native." + call.native + "(";
  const std::string give = call.returns != nullptr ? "return " : "";
  Strings arguments = call.Arguments(kCsharp);
  if (!call.is_factory) arguments.insert(arguments.begin(), "Handle");
  if (!call.path_to_log.empty()) {
    code.Line("using var log = new LogRelay(", VariableName(kCsharp, call.log_parameter),
              call.LogPath(kCsharp), ");");
    arguments.push_back("log.Monitor");
    code.List(owner + "Handle handle = " + native, arguments, ");");
    code.Line("return log.Finish(handle, () => new ", owner, "(handle));");
  } else if (call.is_factory) {
    code.List("return new(" + native, arguments, "));");
  } else if (call.is_stoppable()) {
    EmitStoppableCall(call, give + native, std::move(arguments), code);
  } else {
    code.List(give + native, arguments, ");");
  }
}

}  // namespace

void EmitCsharpClass(const Api& api, const def::Class& declared, Code& code) {
  const Prose prose(api, kCsharp);
  const std::string& name = declared.name();
  const std::string handle = name + "Handle";
  prose.Write(declared.doc(), code, "Any number of threads may use it at once.");
  code.Line("public sealed class ", name, " : IDisposable");
  code.Open("{");
  code.Line("private ", handle, "? _handle;\n");
  code.Line("private ", name, "(", handle, " handle) => _handle = handle;\n");
  code.Line("private ", handle, " Handle => _handle ?? throw new ObjectDisposedException(nameof(",
            name, "));\n");
  for (const Call& call : CallsOf(api, declared)) {
    prose.WriteMethod(*call.method, code, call.image_doc);
    EmitSignature(call, code);
    code.Open("{");
    EmitBody(name, call, code);
    code.Close("}\n");
  }
  prose.Write("Frees it, as soon as the calls that are under way have finished.", code);
  code.Line("public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();");
  code.Close("}\n");

  code.Line("internal sealed class ", handle, " : NativeHandle");
  code.Open("{");
  code.Line("protected override void Free() => NativePINVOKE.Free", name, "(handle);");
  code.Close("}");
}

}  // namespace skiff::opgen::api
