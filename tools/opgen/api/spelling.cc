#include "tools/opgen/api/spelling.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/schema/names.h"
#include "tools/opgen/code.h"
#include "tools/opgen/managed_code.h"

namespace skiff::opgen::api {
namespace {

using enum Language;

std::string JavaClass(const Type& type) {
  return type.java_box.empty() ? type.java.name : type.java_box;
}

std::string Literal(Language language, const Type& type, const def::Default& value) {
  if (value.has_b()) return value.b() ? "true" : "false";
  if (value.has_f()) return CppNumber(value.f());
  if (value.has_i()) {
    const bool is_long = language != kCpp && !std::in_range<int32_t>(value.i());
    return is_long ? absl::StrCat(value.i(), "L") : CppNumber(value.i());
  }
  if (type.name != "string") return Enumerator(language, type, value.s());
  return language == kCpp ? CppString(value.s()) : StringLiteral(value.s());
}

std::string Unpacked(const Api& api, Language language, const Type& type) {
  const std::string take = "packet." + MethodName(language, "take");
  const std::string& name = type.In(language).name;
  if (type.enumeration != nullptr) {
    return language == kJava ? take + "Enum(" + name + ".values())"
                             : "(" + name + ")" + take + "Int()";
  }
  if (type.result == nullptr) return take + type.take + "()";
  if (language == kJava || !type.result->has_csharp_type()) {
    return name + "." + MethodName(language, "unpack") + "(packet)";
  }
  std::vector<std::string> fields;
  for (const def::Field& field : type.result->field()) {
    fields.push_back(api::Unpacked(api, language, field));
  }
  return absl::StrCat("new ", name, "(", absl::StrJoin(fields, ", "), ")");
}

}  // namespace

std::string VariableName(Language language, std::string_view name) {
  if (language == kCpp) return std::string(name);
  std::string camel = CamelCase(name);
  camel[0] = absl::ascii_tolower(camel[0]);
  return camel;
}

std::string MethodName(Language language, std::string_view name) {
  return language == kJava ? VariableName(kJava, name) : CamelCase(name);
}

std::string ValueName(Language language, std::string_view name) {
  if (language == kCpp) return "k" + CamelCase(name);
  return ConstantName(language == kJava ? opgen::Language::kJava : opgen::Language::kCsharp, name);
}

std::string Enumerator(Language language, const Type& type, std::string_view name) {
  return type.In(language).name + (language == kCpp ? "::" : ".") + ValueName(language, name);
}

const def::Field::Spelling& SpellingOf(Language language, const def::Field& field) {
  return language == kCpp ? field.cpp() : language == kJava ? field.java() : field.csharp();
}

std::vector<const def::Field*> FieldsIn(Language language, const Repeated<def::Field>& fields) {
  std::vector<const def::Field*> present;
  for (const def::Field& field : fields) {
    if (field.has_type() || SpellingOf(language, field).has_type()) present.push_back(&field);
  }
  return present;
}

std::string FieldName(Language language, const def::Field& field) {
  const def::Field::Spelling& own = SpellingOf(language, field);
  const std::string& name = own.has_name() ? own.name() : field.name();
  return language == kCsharp ? CamelCase(name) : VariableName(language, name);
}

std::string FlagName(const def::Field& field, const def::Flag& flag) {
  if (flag.has_name()) return flag.name();
  return (field.default_().b() ? "no-" : "") + absl::StrReplaceAll(field.name(), {{"_", "-"}});
}

std::string TypeName(Language language, const Type& type, bool is_list) {
  const std::string& name = type.In(language).name;
  if (!is_list) return name;
  if (language == kJava) return "List<" + JavaClass(type) + ">";
  return (language == kCpp ? "std::vector<" : "IReadOnlyList<") + name + ">";
}

std::string FieldType(const Api& api, Language language, const def::Field& field) {
  if (!field.has_type()) return SpellingOf(language, field).type();
  const Type& type = api.TypeOf(field);
  const auto& [name, zero] = type.In(language);
  if (language == kCpp && field.has_size()) {
    return absl::StrCat("std::array<", name, ", ", field.size(), ">");
  }
  if (language == kCpp && field.optional()) return "std::optional<" + name + ">";
  if (language == kJava && field.optional()) return JavaClass(type);
  if (language == kCsharp && (field.optional() || zero == "null")) return name + "?";
  return TypeName(language, type, field.list());
}

std::string InitialValue(const Api& api, Language language, const def::Field& field) {
  if (!field.has_type() || field.optional()) return language == kCpp ? "{}" : "";
  if (field.list()) {
    return language == kCpp ? "{}" : language == kJava ? "Collections.emptyList()" : "[]";
  }
  const Type& type = api.TypeOf(field);
  if (field.has_default_()) return Literal(language, type, field.default_());
  return type.In(language).zero != "null" ? type.In(language).zero : "";
}

std::string Unpacked(const Api& api, Language language, const def::Field& field) {
  std::string one = Unpacked(api, language, api.TypeOf(field));
  if (!field.list()) return one;
  return (language == kJava ? "packet.takeList(() -> " : "packet.TakeList(() => ") + one + ")";
}

}  // namespace skiff::opgen::api
