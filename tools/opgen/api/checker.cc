#include "tools/opgen/api/checker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/schema/names.h"
#include "skiff/data_type.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"
#include "tools/opgen/keywords.h"

namespace skiff::opgen::api {
namespace {

// The names that generated code has beside the fields, the parameters and the methods.
constexpr std::string_view kBesideFields = " other pack packer packet that unpack ";
constexpr std::string_view kBesideParameters =
    " cancellationToken handle log monitor nanos run stopped watch ";
constexpr std::string_view kBesideMethods = " close dispose handle impl ";

bool IsAlnumOr(std::string_view marks, std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return absl::ascii_isalnum(c) || marks.find(c) != std::string_view::npos;
  });
}

absl::Status CheckTypeName(const std::string& name, const Location& at) {
  if (IsAlnumOr("", name) && absl::ascii_isupper(name[0])) return absl::OkStatus();
  return at.Error(Quoted(name), " must be in CamelCase");
}

absl::Status CheckHasDoc(const auto& declared, const Location& at) {
  if (!declared.doc().empty()) return absl::OkStatus();
  return at.Error(Quoted(declared.name()), " needs a doc");
}

absl::Status CheckDeclaration(const auto& declared, const Location& at) {
  SKIFF_RETURN_IF_ERROR(CheckTypeName(declared.name(), at.Field("name")));
  return CheckHasDoc(declared, at);
}

// Adds `name` to `taken` as C# spells it, since that is the spelling in which most names meet.
absl::Status Claim(const std::string& name, std::set<std::string>& taken, const Location& at) {
  if (!IsSnakeCase(name)) return at.Error(Quoted(name), " must be in snake_case");
  if (!taken.insert(CamelCase(name)).second) return at.Error(Quoted(name), " is used twice");
  return absl::OkStatus();
}

absl::Status ClaimVariable(const std::string& name, std::string_view reserved,
                           std::set<std::string>& taken, const Location& at) {
  SKIFF_RETURN_IF_ERROR(Claim(name, taken, at));
  const std::string camel = VariableName(Language::kJava, name);
  if (IsAmong(name, kCppKeywords) || IsAmong(camel, kJavaKeywords) ||
      IsAmong(camel, kCsharpKeywords) || IsAmong(camel, reserved)) {
    return at.Error(Quoted(name), " is reserved in C++, Java or C#");
  }
  return absl::OkStatus();
}

// `types` are the record and any within it, whose names C# does not let a field have.
absl::Status CheckFieldNames(const Repeated<def::Field>& fields, const std::set<std::string>& types,
                             const Location& at) {
  for (const Language language : {Language::kCpp, Language::kJava, Language::kCsharp}) {
    std::set<std::string> taken = types;
    SKIFF_RETURN_IF_ERROR(
        ForEach(fields, at, "field", [&](const def::Field& field, const Location& place) {
          const def::Field::Spelling& own = SpellingOf(language, field);
          SKIFF_RETURN_IF_ERROR(ClaimVariable(own.has_name() ? own.name() : field.name(),
                                              kBesideFields, taken, place));
          if (own.has_type() && (field.has_type() || !IsAlnumOr(" _.,:<>[]?*", own.type()))) {
            return place.Error(Quoted(field.name()), " cannot have the type ", Quoted(own.type()),
                               " in one language");
          }
          return CheckHasDoc(field, place);
        }));
  }
  return absl::OkStatus();
}

absl::Status CheckConverter(const auto& declared, const Location& at) {
  if (!declared.has_json_converter()) return absl::OkStatus();
  return CheckTypeName(declared.json_converter(), at.Field("json_converter"));
}

bool HasValue(const Type& type, const std::string& name) {
  return type.enumeration != nullptr &&
         std::ranges::count(type.enumeration->value(), name, &def::Enum::Value::name) > 0;
}

bool Suits(const def::Default& value, const Type& type) {
  switch (value.value_case()) {
    case def::Default::kB:
      return type.name == "bool";
    case def::Default::kI:
      return type.name == "int64" || (type.name == "int32" && std::in_range<int32_t>(value.i()));
    case def::Default::kF:
      return type.name == "float64" && std::isfinite(value.f());
    case def::Default::kS:
      return type.name == "string" || HasValue(type, value.s()) ||
             (type.name == "dtype" && DataTypeNamed(value.s()));
    default:
      return false;
  }
}

absl::Status CheckSequence(const def::Class& declared, const Location& at) {
  const Repeated<def::Method>& methods = declared.method();
  const auto count = std::ranges::find(methods, declared.sequence().count(), &def::Method::name);
  if (count == methods.end() || !count->parameter().empty() || count->returns().type() != "int32")
    return at.Error("its count must be a method that takes nothing, and returns an int32");
  const auto member = std::ranges::find(methods, declared.sequence().member(), &def::Method::name);
  if (member == methods.end() || member->parameter().empty() ||
      member->parameter(0).type() != "int32" || !member->has_returns()) {
    return at.Error("its member must be a method that takes an int32, and returns something");
  }
  return absl::OkStatus();
}

// Whether Java and C# can pack a value of the type.
bool CanBeSent(const Api& api, const Type& type) {
  if (type.result == nullptr) return !IsAmong(type.name, " device dtype duration shape ");
  return std::ranges::all_of(type.result->field(), [&](const def::Field& field) {
    return CanBeSent(api, api.TypeOf(field));
  });
}

std::string_view Described(Role role) {
  switch (role) {
    case kOption:
      return "an option";
    case kOptionalOption:
      return "an optional option";
    case kListOption:
      return "a list in options";
    case kResultField:
      return "a result's field";
    case kListResultField:
      return "a list in a result";
    case kParameter:
      return "a parameter";
    case kReturn:
      return "a return value";
    default:
      return "a list that is returned";
  }
}

}  // namespace

absl::Status Checker::CheckIncludes(const Location& at) const {
  return ForEach(file_.contents.include(), at, "include",
                 [](const std::string& header, const Location& place) {
                   return IsAlnumOr("_/.", header)
                              ? absl::OkStatus()
                              : place.Error(Quoted(header), " is not a header's name");
                 });
}

absl::Status Checker::Check(const def::Enum& declared, const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckDeclaration(declared, at));
  if (declared.has_csharp_name()) {
    SKIFF_RETURN_IF_ERROR(CheckTypeName(declared.csharp_name(), at.Field("csharp_name")));
  }
  if (declared.value().empty()) return at.Error(Quoted(declared.name()), " needs a value");
  Names taken;
  return ForEach(declared.value(), at, "value",
                 [&](const def::Enum::Value& value, const Location& place) {
                   SKIFF_RETURN_IF_ERROR(Claim(value.name(), taken, place));
                   return CheckHasDoc(value, place);
                 });
}

absl::Status Checker::Check(const def::Result& declared, bool is_nested, const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckDeclaration(declared, at));
  SKIFF_RETURN_IF_ERROR(CheckConverter(declared, at));
  if (declared.has_csharp_type() && !(is_nested && IsAlnumOr(".", declared.csharp_type()))) {
    return at.Field("csharp_type").Error("only a record within another can name a C# class");
  }
  if (declared.field().empty()) return at.Error(Quoted(declared.name()), " needs a field");
  Names types = {declared.name()};
  for (const def::Result& inner : declared.result()) types.insert(inner.name());
  SKIFF_RETURN_IF_ERROR(CheckFieldNames(declared.field(), types, at));
  return ForEach(declared.field(), at, "field",
                 [&](const def::Field& field, const Location& place) {
                   return CheckResultField(field, declared.constructible(), place);
                 });
}

absl::Status Checker::Check(const def::Options& declared, const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckDeclaration(declared, at));
  SKIFF_RETURN_IF_ERROR(CheckFieldNames(declared.field(), {declared.name()}, at));
  Names flags;
  bool has_log = false;
  return ForEach(declared.field(), at, "field",
                 [&](const def::Field& field, const Location& place) {
                   SKIFF_RETURN_IF_ERROR(CheckOption(field, place));
                   if (HoldsLog(field.type()) && std::exchange(has_log, true)) {
                     return place.Error(Quoted(field.name()), " is a second log");
                   }
                   return ClaimFlags(field, flags, place);
                 });
}

absl::Status Checker::Check(const def::Class& declared, const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckDeclaration(declared, at));
  const auto returns_it = [&](const def::Class& other) {
    return std::ranges::any_of(other.method(), [&](const def::Method& method) {
      return method.returns().type() == declared.name();
    });
  };
  if (declared.factory().empty() && std::ranges::none_of(file_.contents.class_(), returns_it))
    return at.Error(Quoted(declared.name()), " needs a factory");
  if (declared.has_sequence()) SKIFF_RETURN_IF_ERROR(CheckSequence(declared, at.Field("sequence")));
  // In C++, a method would hide a type of its name.
  Names taken = {declared.name()};
  for (const auto& [name, type] : api_.types) taken.insert(name);
  const auto checker_of = [&](bool is_factory) {
    return [&, is_factory](const def::Method& method, const Location& place) {
      SKIFF_RETURN_IF_ERROR(ClaimVariable(method.name(), kBesideMethods, taken, place));
      return CheckMethod(method, is_factory, place);
    };
  };
  SKIFF_RETURN_IF_ERROR(ForEach(declared.factory(), at, "factory", checker_of(true)));
  return ForEach(declared.method(), at, "method", checker_of(false));
}

absl::Status Checker::CheckType(const std::string& name, Role role, const Location& at) const {
  const Location place = at.Field("type");
  const Type* type = api_.Find(name);
  if (type == nullptr || (!type->file.empty() && type->file != file_.name &&
                          std::ranges::count(file_.contents.import(), type->file) == 0)) {
    return place.Error("unknown type ", Quoted(name), "; declare it earlier, or import its file");
  }
  if ((type->roles & role) == 0 || (role == kParameter && !CanBeSent(api_, *type)))
    return place.Error(Quoted(name), " cannot be ", Described(role));
  return absl::OkStatus();
}

absl::Status Checker::CheckResultField(const def::Field& field, bool is_constructible,
                                       const Location& at) const {
  SKIFF_RETURN_IF_ERROR(
      CheckType(field.type(), field.list() ? kListResultField : kResultField, at));
  if (field.optional() || !field.flag().empty()) {
    return at.Error("only an option can be optional, or have a flag");
  }
  if (field.has_size() && !field.list()) return at.Field("size").Error("only a list has a size");
  const Type& type = api_.TypeOf(field);
  if (is_constructible &&
      (type.name == "shape" || (type.result != nullptr && !type.result->constructible()))) {
    return at.Field("type").Error("a constructible record cannot hold ", Quoted(type.name));
  }
  SKIFF_RETURN_IF_ERROR(CheckConverter(field, at));
  return CheckDefault(field, at);
}

absl::Status Checker::CheckOption(const def::Field& field, const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckConverter(field, at));
  if (field.has_size()) return at.Field("size").Error("only a result's list has a size");
  if (!field.has_type()) {
    const bool has_own_type =
        field.cpp().has_type() || field.java().has_type() || field.csharp().has_type();
    const bool needs_type =
        field.optional() || field.list() || field.has_default_() || !field.flag().empty();
    if (has_own_type && !needs_type) return absl::OkStatus();
    return at.Error(Quoted(field.name()), " needs a type");
  }
  if (field.optional() && field.list()) return at.Error("a list cannot be optional");
  const Role role = field.list() ? kListOption : field.optional() ? kOptionalOption : kOption;
  SKIFF_RETURN_IF_ERROR(CheckType(field.type(), role, at));
  SKIFF_RETURN_IF_ERROR(CheckDefault(field, at));
  for (int i = 0; i < field.flag_size(); ++i) {
    SKIFF_RETURN_IF_ERROR(CheckFlag(field, field.flag(i), at.Field("flag", i)));
  }
  return absl::OkStatus();
}

absl::Status Checker::CheckDefault(const def::Field& field, const Location& at) const {
  if (!field.has_default_()) return absl::OkStatus();
  const Location place = at.Field("default");
  if (field.optional() || field.list()) return place.Error("an optional or a list has no default");
  if (Suits(field.default_(), api_.TypeOf(field))) return absl::OkStatus();
  return place.Error("the default is not a value of ", Quoted(field.type()));
}

absl::Status Checker::CheckFlag(const def::Field& field, const def::Flag& flag,
                                const Location& at) const {
  const std::string name = FlagName(field, flag);
  const Type& type = api_.TypeOf(field);
  if (type.options != nullptr || type.name == "log" ||
      (field.list() && (type.enumeration != nullptr || type.name == "bool"))) {
    return at.Error(Quoted(field.name()), " is of a type that no flag can give");
  }
  if (!IsAlnumOr("-", name) || !absl::ascii_islower(name[0])) {
    return at.Error(Quoted(flag.name()), " cannot be a flag's name");
  }
  if (flag.help().empty()) return at.Error("a flag needs its help");
  if (flag.has_chooses() && !HasValue(type, flag.chooses())) {
    return at.Error(Quoted(flag.chooses()), " is not a value of ", Quoted(type.name));
  }
  if (flag.has_min() || flag.has_max()) {
    if (type.name != "int32" && type.name != "int64") return at.Error("only integers have bounds");
    if (!flag.has_min() || !flag.has_max() || flag.min() > flag.max()) {
      return at.Error("bounds need a min, and a max that is no less");
    }
  }
  return absl::OkStatus();
}

absl::Status Checker::ClaimFlags(const def::Field& field, Names& taken, const Location& at) const {
  for (const def::Flag& flag : field.flag()) {
    const std::string name = FlagName(field, flag);
    if (!taken.insert(name).second) return at.Error("the flag --", name, " is used twice");
  }
  if (!field.has_type() || api_.TypeOf(field).options == nullptr) return absl::OkStatus();
  for (const def::Field& inner : api_.TypeOf(field).options->field()) {
    SKIFF_RETURN_IF_ERROR(ClaimFlags(inner, taken, at));
  }
  return absl::OkStatus();
}

absl::Status Checker::CheckMethod(const def::Method& method, bool is_factory,
                                  const Location& at) const {
  SKIFF_RETURN_IF_ERROR(CheckHasDoc(method, at));
  SKIFF_RETURN_IF_ERROR(CheckParameters(method, is_factory, at));
  if (method.has_supplier()) {
    if (!is_factory) return at.Field("supplier").Error("only a factory has a supplier");
    SKIFF_RETURN_IF_ERROR(CheckTypeName(method.supplier(), at.Field("supplier")));
  }
  if (method.has_returns()) {
    const Location place = at.Field("returns");
    if (is_factory) return place.Error("a factory returns its class");
    const Type* type = api_.Find(method.returns().type());
    if (type != nullptr && type->object != nullptr && !method.parameter().empty() &&
        method.parameter().rbegin()->type() == kRunOptions) {
      return place.Error("a method that makes an object cannot be stopped");
    }
    const Role role = method.returns().list() ? kListReturn : kReturn;
    SKIFF_RETURN_IF_ERROR(CheckType(method.returns().type(), role, place));
  }
  return ForEach(
      method.throws(), at, "throws", [](const def::Method::Throws& throws, const Location& place) {
        if (!IsErrorCode(throws.code())) {
          return place.Error(Quoted(throws.code()), " is not an ErrorCode");
        }
        return throws.when().empty() ? place.Error("it needs a `when`") : absl::OkStatus();
      });
}

absl::Status Checker::CheckParameters(const def::Method& method, bool is_factory,
                                      const Location& at) const {
  Names taken;
  const Type* previous = nullptr;
  bool has_file = false;
  bool has_log = false;
  const auto check = [&](const def::Method::Parameter& parameter, const Location& place) {
    SKIFF_RETURN_IF_ERROR(ClaimVariable(parameter.name(), kBesideParameters, taken, place));
    SKIFF_RETURN_IF_ERROR(CheckType(parameter.type(), kParameter, place));
    const Type& type = api_.TypeOf(parameter);
    const Type* before = std::exchange(previous, &type);
    if (before != nullptr && before->options != nullptr &&
        (type.options == nullptr || before->name == kRunOptions)) {
      return place.Error(Quoted(parameter.name()), " must come before the ", before->name);
    }
    if (type.name == kRunOptions && is_factory) return place.Error("a factory cannot be stopped");
    if (HoldsLog(parameter.type()) && (!is_factory || std::exchange(has_log, true))) {
      return place.Error(type.name, " holds a log, and only one parameter of a factory may");
    }
    if (!type.is_file()) return absl::OkStatus();
    if (std::exchange(has_file, true))
      return place.Error("a method takes at most one image or file");
    SKIFF_RETURN_IF_ERROR(Claim("encoded", taken, place));
    return Claim("pixels", taken, place);
  };
  return ForEach(method.parameter(), at, "parameter", check);
}

bool Checker::HoldsLog(const std::string& type_name) const {
  const Type* type = api_.Find(type_name);
  return type_name == "log" ||
         (type != nullptr && type->options != nullptr && !api_.PathToLog(*type->options).empty());
}

}  // namespace skiff::opgen::api
