#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "absl/strings/str_replace.h"
#include "tools/opgen/api/calls.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCpp = Language::kCpp;

using Headers = std::set<std::string>;

void Include(const Type& type, Headers& headers) {
  headers.insert(type.headers.begin(), type.headers.end());
}

void Include(const Api& api, const Repeated<def::Field>& fields, Headers& headers) {
  for (const def::Field& field : fields) {
    if (field.has_type()) Include(api.TypeOf(field), headers);
    if (field.optional()) headers.insert("optional");
    if (field.list()) headers.insert(field.has_size() ? "array" : "vector");
  }
}

void Include(const Api& api, const Repeated<def::Result>& results, Headers& headers) {
  for (const def::Result& result : results) {
    Include(api, result.result(), headers);
    Include(api, result.field(), headers);
  }
}

Headers HeadersOf(const Api& api, const def::File& file) {
  Headers headers(file.include().begin(), file.include().end());
  Include(api, file.result(), headers);
  for (const def::Options& options : file.options()) Include(api, options.field(), headers);
  for (const def::Class& declared : file.class_()) {
    headers.insert({"memory", "utility", "skiff/export.h"});
    for (const Call& call : CallsOf(api, declared)) {
      for (const Parameter& parameter : call.parameters) Include(*parameter.type, headers);
      if (call.returns != nullptr) Include(*call.returns, headers);
      if (call.method->returns().list()) headers.insert("vector");
    }
  }
  return headers;
}

// The standard ones, and then Skiff's.
void EmitIncludes(const Headers& headers, Code& code) {
  for (const bool is_ours : {false, true}) {
    bool is_empty = true;
    for (const std::string& header : headers) {
      if (header.starts_with("skiff/") != is_ours) continue;
      code.Line("#include ", is_ours ? CppString(header) : "<" + header + ">");
      is_empty = false;
    }
    if (!is_empty) code.Line();
  }
}

void EmitEnum(const Prose& prose, const def::Enum& declared, Code& code) {
  prose.Write(declared.doc(), code);
  code.Open("enum class ", declared.name(), " {");
  for (const def::Enum::Value& value : declared.value()) {
    prose.Write(value.doc(), code);
    code.Line(ValueName(kCpp, value.name()), ",");
  }
  code.Close("};\n");
}

// Every field has an initialiser, so that callers may leave any out without a warning.
void EmitFields(const Api& api, const std::string& owner, const Repeated<def::Field>& fields,
                Code& code) {
  for (const def::Field* field : FieldsIn(kCpp, fields)) {
    Prose(api, kCpp).WriteField(*field, fields, code);
    const std::string type = FieldType(api, kCpp, *field);
    const bool is_nested = field->type().starts_with(owner + ".");
    code.Line(is_nested ? absl::StrReplaceAll(type, {{owner + "::", ""}}) : type, " ",
              FieldName(kCpp, *field), " = ", InitialValue(api, kCpp, *field), ";");
  }
}

void EmitResult(const Api& api, const def::Result& declared, Code& code) {
  const std::string& name = declared.name();
  Prose(api, kCpp).Write(declared.doc(), code);
  code.Open("struct ", name, " {");
  for (const def::Result& inner : declared.result()) EmitResult(api, inner, code);
  if (declared.constructible()) code.Line("bool operator==(const ", name, "&) const = default;\n");
  EmitFields(api, name, declared.field(), code);
  code.Close("};\n");
}

void EmitOptions(const Api& api, const def::Options& declared, Code& code) {
  Prose(api, kCpp).Write(declared.doc(), code);
  code.Open("struct ", declared.name(), " {");
  EmitFields(api, declared.name(), declared.field(), code);
  code.Close("};\n");
}

std::string Declaration(const Parameter& parameter) {
  const Type& type = *parameter.type;
  if (type.is_scalar() || type.name == "bytes") return type.cpp.name + " " + parameter.name;
  return absl::StrCat("const ", type.cpp.name, "& ", parameter.name,
                      type.options != nullptr ? " = {}" : "");
}

// Whether a method of `user` takes or returns another class, and so needs its Impl.
bool Uses(const Api& api, const def::Class& user, const std::string& other) {
  return std::ranges::any_of(CallsOf(api, user), [&](const Call& call) {
    return call.method->returns().type() == other ||
           std::ranges::any_of(call.parameters,
                               [&](const Parameter& one) { return one.type->name == other; });
  });
}

void EmitClass(const Api& api, const def::Class& declared, Code& code) {
  const Prose prose(api, kCpp);
  const std::string& name = declared.name();
  prose.Write(declared.doc(), code,
              "Copies are cheap and share everything. Any number of threads may use it at once.");
  code.Open("class SKIFF_API ", name, " {\n public:");
  code.Line("// There are no moves, so that no object is ever empty.");
  code.Line(name, "(const ", name, "&) = default;");
  code.Line(name, "& operator=(const ", name, "&) = default;");
  const def::Method* documented = nullptr;
  for (const Call& call : CallsOf(api, declared)) {
    if (std::exchange(documented, call.method) != call.method) {
      code.Line();
      prose.WriteMethod(*call.method, code);
    }
    std::vector<std::string> parameters;
    std::ranges::transform(call.parameters, std::back_inserter(parameters), Declaration);
    code.List(absl::StrCat(call.is_factory ? "static " : "", call.ReturnType(kCpp), " ",
                           MethodName(kCpp, call.method->name()), "("),
              parameters, call.is_factory ? ");" : ") const;");
  }
  code.Close();
  code.Open(" private:");
  for (const auto& [other, type] : api.types) {
    if (type.object != nullptr && Uses(api, *type.object, name))
      code.Line("friend class ", other, ";");
  }
  code.Line("class Impl;\n");
  code.Line("explicit ", name, "(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}\n");
  code.Line("std::shared_ptr<const Impl> impl_;");
  code.Close("};\n");
}

}  // namespace

void EmitCpp(const Api& api, Files& files) {
  const Prose prose(api, kCpp);
  for (const auto& file : api.files) {
    const def::File& contents = file->contents;
    const std::string path = "skiff/" + file->name + ".h";
    Code code;
    if (!contents.doc().empty()) code.Line("//");
    prose.Write(contents.doc(), code);
    code.OpenGuard(file->name + ".h");
    Headers headers = HeadersOf(api, contents);
    headers.erase(path);
    EmitIncludes(headers, code);
    code.Line("namespace skiff {\n");
    for (const def::Enum& declared : contents.enum_()) EmitEnum(prose, declared, code);
    for (const def::Result& declared : contents.result()) EmitResult(api, declared, code);
    for (const def::Options& declared : contents.options()) EmitOptions(api, declared, code);
    for (const def::Class& declared : contents.class_()) EmitClass(api, declared, code);
    code.Line("}  // namespace skiff");
    code.CloseGuard();
    files["include/" + path] = code.text();
  }
}

}  // namespace skiff::opgen::api
