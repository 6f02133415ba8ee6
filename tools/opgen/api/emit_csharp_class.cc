// A C# class, which owns a native object through a SafeHandle and calls its wrappers.
#include "absl/strings/str_join.h"
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCsharp = Language::kCsharp;

using Strings = std::vector<std::string>;

std::string FileOf(const Call& call) {
  return VariableName(kCsharp, call.parameters[call.file].name);
}

// `file_type` replaces that of the file or image, unless it is empty.
void EmitSignature(const Call& call, Code& code, std::string_view file_type = {},
                   bool is_async = false) {
  Strings declarations;
  for (const Parameter& parameter : call.parameters) {
    const bool is_options = parameter.type->options != nullptr;
    declarations.push_back(absl::StrCat(parameter.type->csharp.name, is_options ? "? " : " ",
                                        VariableName(kCsharp, parameter.name),
                                        is_options ? " = null" : ""));
  }
  if (!file_type.empty()) declarations[call.file] = absl::StrCat(file_type, " ", FileOf(call));
  if (call.is_stoppable()) declarations.push_back("CancellationToken cancellationToken = default");
  const std::string returns = call.ReturnType(kCsharp);
  code.List(absl::StrCat("public ", call.is_factory ? "static " : "",
                         is_async ? "async Task<" + returns + ">" : returns, " ",
                         MethodName(kCsharp, call.method->name()), is_async ? "Async(" : "("),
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
    const Type& type = *parameter.type;
    if (type.csharp.name != "string" && type.object == nullptr && type.result == nullptr) continue;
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
  } else if (call.returns_object()) {
    code.List("return new(" + native, arguments, "));");
  } else if (call.is_stoppable()) {
    EmitStoppableCall(call, give + native, std::move(arguments), code);
  } else {
    code.List(give + native, arguments, ");");
  }
}

// The arguments with which one overload calls another, and gives it `file` if it takes one.
Strings PassedOn(const Call& call, std::string file) {
  Strings arguments = call.Arguments(kCsharp);
  if (call.file >= 0) arguments[call.file] = std::move(file);
  if (call.is_stoppable()) arguments.push_back("cancellationToken");
  return arguments;
}

void EmitStreamForm(const Prose& prose, const Call& call, Code& code) {
  prose.WriteMethod(*call.method, code, call.FileIs(kStreamForm));
  EmitSignature(call, code, "Stream");
  code.BodyList("=> " + MethodName(kCsharp, call.method->name()) + "(",
                PassedOn(call, "Streams.ReadImage(" + FileOf(call) + ").Span"), ");\n");
}

// All before the first await runs on the caller's thread, so the loan precedes any disposal.
void EmitAsyncForm(const Prose& prose, const std::string& owner, const Call& call,
                   std::string_view file_type, Code& code) {
  const bool is_stream = file_type == "Stream";
  prose.WriteMethod(
      *call.method, code,
      absl::StrCat(is_stream ? call.FileIs(kStreamForm) : call.file_doc, call.file >= 0 ? " " : "",
                   "The work is done on the thread pool, and this object may be "
                   "disposed of at once."));
  EmitSignature(call, code, file_type, /*is_async=*/true);
  code.Open("{");
  std::string file = is_stream ? "contents" : call.file >= 0 ? FileOf(call) : "";
  if (call.takes_file_as("bytes")) file += ".Span";
  Strings arguments = PassedOn(call, file);
  std::string& options = arguments[arguments.size() - 2];
  code.Line("var started = new RunLimits(", options, ", cancellationToken);");
  options = "started.Remaining";
  code.Line("using var loan = new Loan();");
  code.Line("var held = new ", owner, "(loan.Add(Handle));");
  if (is_stream) {
    code.Line("var contents = await Streams.ReadImageAsync(", FileOf(call),
              ", started).ConfigureAwait(false);");
  }
  code.List("return await Task.Run(() => held." + MethodName(kCsharp, call.method->name()) + "(",
            arguments, "),");
  code.Line("    cancellationToken).ConfigureAwait(false);");
  code.Close("}\n");
}

void EmitSuppliedForm(const Prose& prose, const Call& call, Code& code) {
  const Strings supplied = call.Supplied(kCsharp);
  Call rest = call;
  rest.parameters.erase(rest.parameters.begin(), rest.parameters.begin() + std::ssize(supplied));
  prose.Write("The same, with the default models, from their package.", code);
  EmitSignature(rest, code);
  code.BodyList(
      absl::StrCat("=> ", call.method->supplier(), ".Supply((", absl::StrJoin(supplied, ", "),
                   ") => ", MethodName(kCsharp, call.method->name()), "("),
      call.Arguments(kCsharp), "));\n");
}

void EmitEnumerators(const def::Class& declared, const Call& member, Code& code) {
  const std::string name = MethodName(kCsharp, member.method->name());
  code.Line("/// <summary>Calls <c>", name, "</c> for each in turn.</summary>");
  code.Line("public IEnumerator<", member.ReturnType(kCsharp), "> GetEnumerator() =>");
  code.Line("    Enumerable.Range(1, ", MethodName(kCsharp, declared.sequence().count()),
            "()).Select(number => ", name, "(number)).GetEnumerator();\n");
  code.Line(
      "System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => "
      "GetEnumerator();\n");
}

}  // namespace

void EmitCsharpClass(const Api& api, const def::Class& declared, Code& code) {
  const Prose prose(api, kCsharp);
  const std::string& name = declared.name();
  const std::string handle = name + "Handle";
  const std::vector<Call> calls = CallsOf(api, declared);
  const Call* member = MemberOf(declared, calls);
  prose.Write(declared.doc(), code, "Any number of threads may use it at once.");
  code.Line("public sealed class ", name, " : IDisposable",
            member != nullptr ? ", IEnumerable<" + member->ReturnType(kCsharp) + ">" : "");
  code.Open("{");
  code.Line("private ", handle, "? _handle;\n");
  code.Line("internal ", name, "(", handle, " handle) => _handle = handle;\n");
  code.Line("internal ", handle, " Handle => _handle ?? throw new ObjectDisposedException(nameof(",
            name, "));\n");
  for (const Call& call : calls) {
    prose.WriteMethod(*call.method, code, call.file_doc);
    EmitSignature(call, code);
    code.Open("{");
    EmitBody(name, call, code);
    code.Close("}\n");
    if (call.method->has_supplier()) EmitSuppliedForm(prose, call, code);
    if (call.takes_file_as("bytes")) EmitStreamForm(prose, call, code);
    // Pixels hold a span, which cannot outlive a call.
    if (!call.has_async_form() || call.takes_file_as("pixels")) continue;
    if (!call.takes_file_as("bytes")) {
      EmitAsyncForm(prose, name, call, "", code);
    } else {
      EmitAsyncForm(prose, name, call, "ReadOnlyMemory<byte>", code);
      EmitAsyncForm(prose, name, call, "Stream", code);
    }
  }
  if (member != nullptr) EmitEnumerators(declared, *member, code);
  prose.Write("Frees it, as soon as the calls that are under way have finished.", code);
  code.Line("public void Dispose() => Interlocked.Exchange(ref _handle, null)?.Dispose();");
  code.Close("}\n");

  code.Line("internal sealed class ", handle, " : NativeHandle");
  code.Open("{");
  code.Line("protected override void Free() => NativePINVOKE.Free", name, "(handle);");
  code.Close("}");
}

}  // namespace skiff::opgen::api
