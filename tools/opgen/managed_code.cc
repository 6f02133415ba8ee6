#include "tools/opgen/managed_code.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/opgen/keywords.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {
namespace {

std::string NumberLiteral(Language language, Scalar number) {
  if (number.is_integer()) {
    return absl::StrCat(number.integer(), std::in_range<int32_t>(number.integer()) ? "" : "L");
  }
  const double real = number.real();
  if (std::isfinite(real)) return ToString(Argument(real));
  const std::string_view name = std::isnan(real) ? "NaN"
                                : real < 0       ? "NEGATIVE_INFINITY"
                                                 : "POSITIVE_INFINITY";
  if (language == Language::kJava) return absl::StrCat("Double.", name);
  return absl::StrCat("double.", std::isnan(real) ? std::string(name) : CamelCase(name));
}

bool HasParameter(const OpSpec& op, std::string_view name) {
  return std::ranges::count(op.inputs, name, &OperandSpec::name) > 0 ||
         std::ranges::count(op.attrs, name, &AttrSpec::name) > 0;
}

}  // namespace

// One form serves both languages. Java reads \u escapes before it reads literals, so a line break
// cannot be one; C# ends a line at three characters beyond ASCII.
std::string StringLiteral(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> escapes = {
      {"\"", "\\\""},          {"\\", "\\\\"},        {"\n", "\\n"},        {"\r", "\\r"},
      {"\xC2\x85", "\\u0085"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}};
  for (char c = 0; c < ' '; ++c) {
    if (c != '\n' && c != '\r')
      escapes.emplace_back(std::string(1, c), absl::StrFormat("\\u%04x", c));
  }
  return absl::StrCat("\"", absl::StrReplaceAll(text, escapes), "\"");
}

std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"@", "&#64;"},
                                    {"\\", "&#92;"},
                                    {"*/", "*&#47;"},
                                    {"\u2028", " "},
                                    {"\u2029", " "}});
}

std::string CodeMarkup(Language language, std::string_view code) {
  const std::string_view tag = language == Language::kJava ? "code" : "c";
  return absl::StrCat("<", tag, ">", Escaped(code), "</", tag, ">");
}

std::string VariableName(Language language, std::string_view name) {
  std::string camel = CamelCase(name);
  camel[0] = absl::ascii_tolower(camel[0]);
  if (language == Language::kCsharp) return IsAmong(camel, kCsharpKeywords) ? "@" + camel : camel;
  constexpr std::string_view kOwnNames = " close options ";
  return IsAmong(camel, kJavaKeywords) || IsAmong(camel, kOwnNames) ? camel + "_" : camel;
}

std::string ConstantName(Language language, std::string_view name) {
  if (language == Language::kJava) return absl::AsciiStrToUpper(name);
  if (name == "uint8") return "UInt8";
  return name == "bfloat16" ? "BFloat16" : CamelCase(name);
}

std::string_view EnumClass(const AttrSpec& attr) {
  return attr.kind == AttrKind::kEnum ? attr.enum_name : "DataType";
}

bool IsList(const AttrSpec& attr) {
  using enum AttrKind;
  return attr.kind == kInts || attr.kind == kFloats || attr.kind == kScalars ||
         attr.kind == kStrings;
}

std::string Literal(Language language, const AttrSpec& attr, const Argument& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return StringLiteral(*text);
  if (const auto name = AsText(value)) {
    return absl::StrCat(EnumClass(attr), ".", ConstantName(language, *name));
  }
  if (std::holds_alternative<bool>(value)) return ToString(value);
  if (const auto number = AsNumber(value)) return NumberLiteral(language, *number);
  Strings members;
  if (const auto* ints = std::get_if<Ints>(&value)) {
    for (const int64_t member : *ints) members.push_back(NumberLiteral(language, member));
  } else if (const auto* reals = std::get_if<Floats>(&value)) {
    for (const double member : *reals) members.push_back(NumberLiteral(language, member));
  } else if (const auto* texts = std::get_if<Strings>(&value)) {
    for (const std::string& member : *texts) members.push_back(StringLiteral(member));
  }
  const std::string list = absl::StrJoin(members, ", ");
  return language == Language::kJava ? "{" + list + "}" : "[" + list + "]";
}

Argument Placeholder(const AttrSpec& attr) {
  switch (attr.kind) {
    case AttrKind::kBool:
      return false;
    case AttrKind::kString:
      return std::string();
    case AttrKind::kEnum:
      return attr.allowed.front();
    case AttrKind::kDataType:
      return DataType::kFloat32;
    default:
      return IsList(attr) ? Argument(Ints()) : Argument(int64_t{0});
  }
}

std::string Markup(Language language, const OpSpec& op, std::string_view prose) {
  const std::vector<std::string_view> parts = absl::StrSplit(prose, '`');
  if (parts.size() % 2 == 0) return Escaped(prose);  // A backquote lacks its partner.
  std::string markup;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 0) {
      markup += Escaped(parts[i]);
    } else if (HasParameter(op, parts[i])) {
      markup += CodeMarkup(language, absl::StripPrefix(VariableName(language, parts[i]), "@"));
    } else {
      markup += CodeMarkup(language, parts[i]);
    }
  }
  return markup;
}

std::string Markup(Language language, const OpSpec& op, const Parameter& parameter) {
  std::string markup = Markup(language, op, parameter.doc);
  if (parameter.attr == nullptr) return markup;
  const Argument value = DefaultOf(*parameter.attr);
  if (IsNone(value) || (IsList(*parameter.attr) && LengthOf(value) == 0)) return markup;
  return absl::StrCat(markup, " The default is ",
                      CodeMarkup(language, Literal(language, *parameter.attr, value)), ".");
}

}  // namespace skiff::opgen
