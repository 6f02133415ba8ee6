#include "tools/opgen/api/types.h"

#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr int kAnyField = kOption | kOptionalOption | kListOption | kResultField | kListResultField;
constexpr int kPlain = kAnyField | kParameter | kReturn;

Type Named(const std::string& name, int roles) {
  return {.name = name, .roles = roles, .cpp = {name}, .java = {name}, .csharp = {name}};
}

}  // namespace

const Type::Spelling& Type::In(Language language) const {
  return language == Language::kCpp ? cpp : language == Language::kJava ? java : csharp;
}

std::vector<Type> BuiltInTypes() {
  return {
      {.name = "bool",
       .roles = kPlain,
       .cpp = {"bool", "false"},
       .java = {"boolean", "false"},
       .csharp = {"bool", "false"},
       .java_box = "Boolean",
       .wire = "bool",
       .take = "Flag"},
      {.name = "int32",
       .roles = kPlain,
       .cpp = {"int", "0"},
       .java = {"int", "0"},
       .csharp = {"int", "0"},
       .java_box = "Integer",
       .wire = "int",
       .take = "Int"},
      {.name = "int64",
       .roles = kPlain,
       .cpp = {"int64_t", "0"},
       .java = {"long", "0"},
       .csharp = {"long", "0"},
       .headers = {"cstdint"},
       .java_box = "Long",
       .wire = "int64_t",
       .take = "Word"},
      {.name = "float64",
       .roles = kPlain,
       .cpp = {"double", "0"},
       .java = {"double", "0"},
       .csharp = {"double", "0"},
       .java_box = "Double",
       .wire = "double",
       .take = "Real"},
      {.name = "string",
       .roles = kPlain & ~kOptionalOption,
       .cpp = {"std::string", "{}"},
       .java = {"String", R"("")"},
       .csharp = {"string", R"("")"},
       .headers = {"string"},
       .wire = "std::string",
       .take = "Text"},
      {.name = "path",
       .roles = kOption | kParameter,
       .cpp = {"std::filesystem::path", "{}"},
       .java = {"Path", R"(Paths.get(""))"},
       .csharp = {"string", "null"},
       .headers = {"filesystem"},
       .wire = "Path"},
      {.name = "device",
       .roles = kOption | kResultField,
       .cpp = {"Place", "{}"},
       .java = {"String", R"("cpu")"},
       .csharp = {"string", R"("cpu")"},
       .headers = {"skiff/place.h"},
       .take = "Text"},
      {.name = "log",
       .roles = kOption,
       .cpp = {"std::function<void(LogLevel level, std::string_view message)>", "nullptr"},
       .java = {"BiConsumer<LogLevel, String>", "(level, message) -> {}"},
       .csharp = {"Action<SkiffLogLevel, string>", "null"},
       .headers = {"functional", "string_view", "skiff/records.h"}},
      {.name = "duration",
       .roles = kResultField,
       .cpp = {"std::chrono::nanoseconds", "{}"},
       .java = {"Duration"},
       .csharp = {"TimeSpan", "TimeSpan.Zero"},
       .headers = {"chrono"},
       .take = "Duration"},
      {.name = "dtype",
       .roles = kResultField,
       .cpp = {"DataType", "{}"},
       .java = {"DataType"},
       .csharp = {"DataType", "default"},
       .headers = {"skiff/data_type.h"},
       .take = "DataType"},
      {.name = "shape",
       .roles = kResultField,
       .cpp = {"std::vector<int64_t>", "{}"},
       .java = {"long[]"},
       .csharp = {"long[]"},
       .headers = {"cstdint", "vector"},
       .take = "Shape"},
      {.name = "tensor",
       .roles = kParameter | kReturn,
       .cpp = {"Tensor"},
       .java = {"Tensor"},
       .csharp = {"Tensor"},
       .headers = {"skiff/tensor.h"},
       .wire = "const Tensor&"},
      {.name = "bytes",
       .roles = kParameter,
       .cpp = {"std::span<const std::byte>"},
       .java = {"byte[]"},
       .csharp = {"ReadOnlySpan<byte>"},
       .headers = {"cstddef", "span"},
       .wire = "Bytes"},
      {.name = "pixels",
       .roles = kParameter,
       .cpp = {"Pixels"},
       .java = {"Pixels"},
       .csharp = {"Pixels"},
       .headers = {"skiff/image.h"}},
      {.name = "blob",
       .roles = kReturn,
       .cpp = {"std::string"},
       .java = {"byte[]"},
       .csharp = {"byte[]"},
       .headers = {"string"},
       .wire = "Blob"},
      // CallsOf makes these a path and bytes in turn, and an image also pixels.
      {.name = "file", .roles = kParameter},
      {.name = "image", .roles = kParameter},
  };
}

Type DeclaredType(const def::Enum& declared) {
  // The typemap of an argument knows one name for its enum.
  Type type = Named(declared.name(), kAnyField | (declared.has_csharp_name() ? 0 : kParameter));
  if (declared.has_csharp_name()) type.csharp.name = declared.csharp_name();
  const std::string& first = declared.value(0).name();
  type.cpp.zero = Enumerator(Language::kCpp, type, first);
  type.java.zero = Enumerator(Language::kJava, type, first);
  type.csharp.zero = Enumerator(Language::kCsharp, type, first);
  type.wire = type.name;
  type.enumeration = &declared;
  return type;
}

Type DeclaredType(const def::Options& declared) {
  Type type = Named(declared.name(), kParameter | (declared.name() == kRunOptions ? 0 : kOption));
  type.cpp.zero = "{}";
  type.java.zero = "new " + type.name + "()";
  type.csharp.zero = "null";
  type.wire = type.name;
  type.options = &declared;
  return type;
}

Type DeclaredType(const def::Result& declared, const Type* outer) {
  Type type = Named(declared.name(), kResultField | kListResultField);
  if (outer == nullptr) {
    type.roles |= kReturn | kListReturn | kParameter;
    type.wire = type.name;
  } else {
    type.name = type.java.name = type.csharp.name = outer->name + "." + declared.name();
    type.cpp.name = outer->cpp.name + "::" + declared.name();
  }
  if (declared.has_csharp_type()) type.csharp.name = declared.csharp_type();
  type.cpp.zero = "{}";
  type.csharp.zero = "new()";
  type.result = &declared;
  return type;
}

Type DeclaredType(const def::Class& declared) {
  Type type = Named(declared.name(), kParameter | kReturn);
  type.wire = "const " + type.name + "&";
  type.object = &declared;
  return type;
}

}  // namespace skiff::opgen::api
