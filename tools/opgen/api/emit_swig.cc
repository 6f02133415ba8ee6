// The macros %skiff_enum, %skiff_options, %skiff_result and %skiff_class are each language's own,
// in bindings/LANGUAGE/typemaps.i.
#include "absl/strings/str_join.h"
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCpp = Language::kCpp;

using Strings = std::vector<std::string>;

void EmitPackedFields(const Type& type, const Repeated<def::Field>& fields, Code& code) {
  Strings members;
  for (const def::Field& field : fields) {
    if (IsPacked(field)) members.push_back("&" + type.cpp.name + "::" + FieldName(kCpp, field));
  }
  code.Line("template <>");
  code.List("inline constexpr auto kFields<" + type.cpp.name + "> = std::tuple(", members, ");");
}

// What the C++ compiler needs, and SWIG does not see.
void EmitDefinitions(const Api& api, Code& code) {
  code.Line("%{");
  for (const auto& file : api.files) code.Line("#include \"skiff/", file->name, ".h\"");
  code.Line("\nnamespace skiff::bindings {\n");
  for (const auto& [name, type] : api.types) {
    if (type.options != nullptr) EmitPackedFields(type, type.options->field(), code);
    if (type.result != nullptr) EmitPackedFields(type, type.result->field(), code);
  }
  code.Line();
  for (const auto& file : api.files) {
    for (const def::Result& result : file->contents.result()) {
      code.Line("using ", result.name(), "List = std::vector<", result.name(), ">;");
    }
    for (const def::Class& declared : file->contents.class_()) {
      code.Line("using New", declared.name(), " = std::unique_ptr<", declared.name(), ">;");
    }
  }
  code.Line("\n}  // namespace skiff::bindings\n%}\n");
}

void EmitTypemaps(const def::File& file, Code& code) {
  for (const def::Enum& declared : file.enum_()) code.Line("%skiff_enum(", declared.name(), ")");
  for (const def::Result& result : file.result()) code.Line("%skiff_result(", result.name(), ")");
  for (const def::Options& options : file.options()) {
    code.Line("%skiff_options(", options.name(), ")");
  }
  for (const def::Class& declared : file.class_()) code.Line("%skiff_class(", declared.name(), ")");
}

// Adds what the wrapper takes for `parameter` to `declarations`, and returns what it passes on.
std::string Declare(const Parameter& parameter, Strings& declarations) {
  // SWIG copies names into Java and C#, beside names of its own. Those end in no underscore.
  std::string name = parameter.name + "_";
  if (parameter.type->name == "pixels") {
    Strings fields;
    for (const PixelsField& field : kPixelsFields) {
      fields.push_back(absl::StrCat(name, field.name));
      declarations.push_back(absl::StrCat(field.wire, " ", fields.back()));
    }
    return absl::StrCat("Pixels{", absl::StrJoin(fields, ", "), "}");
  }
  declarations.push_back(parameter.type->wire + " " + name);
  if (parameter.type->name != kRunOptions) return name;
  declarations.push_back("int64_t timeout_nanoseconds");
  return "StoppedBy(" + name + ", timeout_nanoseconds, monitor)";
}

std::string WireResult(const Call& call) {
  if (call.returns_object()) return "New" + call.returns->name;
  if (call.method->returns().list()) return call.returns->name + "List";
  return call.method->returns().type() == "blob" ? call.returns->wire : call.ReturnType(kCpp);
}

void EmitWrapper(const std::string& owner, const Call& call, Code& code) {
  Strings declarations;
  if (!call.is_factory) declarations.push_back("const " + owner + "& self");
  Strings arguments;
  arguments.reserve(call.parameters.size());
  for (const Parameter& parameter : call.parameters) {
    arguments.push_back(Declare(parameter, declarations));
  }
  const bool has_log = !call.path_to_log.empty();
  if (has_log || call.is_stoppable()) declarations.push_back("OptionalMonitor monitor");

  code.List(absl::StrCat("static ", WireResult(call), " ", call.native, "("), declarations, ") {");
  if (has_log) code.Line("  ", call.log_parameter, "_", call.LogPath(kCpp), " = LogTo(monitor);");
  const std::string method = MethodName(kCpp, call.method->name());
  const std::string callee = (call.is_factory ? owner + "::" : "self.") + method + "(";
  if (call.returns_object()) {
    code.BodyList("return std::make_unique<" + call.returns->name + ">(" + callee, arguments,
                  "));");
  } else {
    code.BodyList("return " + callee, arguments, ");");
  }
  code.Line("}\n");
}

}  // namespace

void EmitSwig(const Api& api, Files& files) {
  Code code;
  EmitDefinitions(api, code);
  for (const auto& file : api.files) EmitTypemaps(file->contents, code);
  code.Line("\n%inline %{\n");
  for (const auto& file : api.files) {
    for (const def::Class& declared : file->contents.class_()) {
      const std::string& name = declared.name();
      for (const Call& call : CallsOf(api, declared)) EmitWrapper(name, call, code);
      code.Line("static void Free", name, "(const ", name, "* self) { delete self; }\n");
    }
  }
  code.Line("%}");
  files["swig/api.i"] = code.text();
}

}  // namespace skiff::opgen::api
