#include "tools/opgen/api/prose.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/schema/names.h"
#include "tools/opgen/api/spelling.h"
#include "tools/opgen/keywords.h"
#include "tools/opgen/managed_code.h"

namespace skiff::opgen::api {
namespace {

using enum Language;

void Append(std::string_view sentence, std::vector<std::string>& paragraphs) {
  if (!sentence.empty()) absl::StrAppend(&paragraphs.back(), " ", sentence);
}

}  // namespace

bool IsErrorCode(std::string_view name) {
  return IsIdentifier(name) &&
         IsAmong(name,
                 " kInvalidArgument kNotFound kDataLoss kUnimplemented kResourceExhausted"
                 " kCancelled kDeadlineExceeded kUnavailable kFileAccess kInternal ");
}

void Prose::Write(const Repeated<std::string>& doc, Code& code, std::string_view more) const {
  if (doc.empty()) return;
  Paragraphs paragraphs = MarkupOf(doc, {});
  Append(more, paragraphs);
  WriteComment(paragraphs, {}, code);
}

void Prose::Write(std::string_view paragraph, Code& code) const {
  WriteComment({Markup(paragraph, {})}, {}, code);
}

void Prose::WriteField(const def::Field& field, const Repeated<def::Field>& siblings,
                       Code& code) const {
  WriteComment(MarkupOf(field, siblings), {}, code);
}

void Prose::WriteOption(const def::Field& field, const def::Options& options, Code& code) const {
  Paragraphs paragraphs = MarkupOf(field, options.field());
  if (field.has_type() && !field.optional() && !field.list() &&
      (field.has_default_() || field.type() == "device" || api_.TypeOf(field).is_scalar())) {
    Append("The default is " + AsCode(InitialValue(api_, language_, field)) + ".", paragraphs);
  }
  WriteComment(paragraphs, {}, code);
}

void Prose::WriteMethod(const def::Method& method, Code& code, std::string_view more) const {
  Scope scope;
  for (const def::Method::Parameter& parameter : method.parameter()) {
    scope[parameter.name()] = VariableName(language_, parameter.name());
  }
  Paragraphs paragraphs = MarkupOf(method.doc(), scope);
  Append(more, paragraphs);
  Paragraphs tags;
  for (const def::Method::Throws& throws : method.throws()) {
    const std::string error = Exception(throws.code());
    const std::string when = Markup(throws.when(), scope);
    if (language_ == kCsharp) {
      tags.push_back(
          absl::StrCat("<exception cref=\"", error, "\">Thrown ", when, ".</exception>"));
    } else if (language_ == kJava) {
      tags.push_back(absl::StrCat("@throws ", error, " ", when));
    } else {
      tags.push_back(absl::StrCat("Throws ", error, " ", when, "."));
    }
  }
  WriteComment(paragraphs, tags, code);
}

Prose::Paragraphs Prose::MarkupOf(const Repeated<std::string>& doc, const Scope& scope) const {
  Paragraphs paragraphs;
  for (const std::string& paragraph : doc) paragraphs.push_back(Markup(paragraph, scope));
  return paragraphs;
}

Prose::Paragraphs Prose::MarkupOf(const def::Field& field,
                                  const Repeated<def::Field>& siblings) const {
  Scope scope;
  for (const def::Field& sibling : siblings) scope[sibling.name()] = FieldName(language_, sibling);
  const Repeated<std::string>& own = SpellingOf(language_, field).doc();
  return MarkupOf(own.empty() ? field.doc() : own, scope);
}

std::string Prose::Markup(std::string_view text, const Scope& scope) const {
  const auto plain = [&](std::string_view part) {
    return language_ == kCpp ? std::string(part) : Escaped(part);
  };
  const std::vector<std::string_view> parts = absl::StrSplit(text, '`');
  if (parts.size() % 2 == 0) return plain(text);  // A backquote lacks its partner.
  std::string markup;
  for (size_t i = 0; i < parts.size(); ++i) {
    markup += i % 2 == 0 ? plain(parts[i]) : Reference(parts[i], scope);
  }
  return markup;
}

std::string Prose::Reference(std::string_view name, const Scope& scope) const {
  if (const auto near = scope.find(name); near != scope.end()) return AsCode(near->second);
  if (IsErrorCode(name)) return AsLink(Exception(name));
  if (const Type* type = api_.Find(name); type != nullptr && !type->file.empty()) {
    return AsLink(type->In(language_).name);
  }
  const std::vector<std::string> parts = absl::StrSplit(name, '.');
  const bool is_member = parts.size() == 2 && IsIdentifier(parts[0]) &&
                         absl::ascii_isupper(parts[0][0]) && IsSnakeCase(parts[1]);
  return AsCode(is_member ? Member(parts[0], parts[1]) : name);
}

// What the schemas do not declare as a value or a field is taken for a method.
std::string Prose::Member(const std::string& owner, const std::string& name) const {
  const std::string prefix = owner + (language_ == kCpp ? "::" : ".");
  if (const Type* type = api_.Find(owner)) {
    if (type->enumeration != nullptr) return Enumerator(language_, *type, name);
    if (type->options != nullptr || type->result != nullptr) {
      const auto& fields =
          type->options != nullptr ? type->options->field() : type->result->field();
      const auto field = std::ranges::find(fields, name, &def::Field::name);
      if (field != fields.end()) return prefix + FieldName(language_, *field);
    }
  }
  return prefix + MethodName(language_, name);
}

std::string Prose::Exception(std::string_view code) const {
  if (language_ == kCpp) return std::string(code);
  if (language_ == kJava) return absl::StrCat("SkiffException.", code.substr(1));
  return absl::StrCat(code == "kCancelled" ? "OperationCanceled" : code.substr(1), "Exception");
}

std::string Prose::AsCode(std::string_view text) const {
  if (language_ == kCpp) return absl::StrCat("`", text, "`");
  return CodeMarkup(language_ == kJava ? opgen::Language::kJava : opgen::Language::kCsharp, text);
}

std::string Prose::AsLink(std::string_view type) const {
  if (language_ == kCpp) return std::string(type);
  return language_ == kJava ? absl::StrCat("{@link ", type, "}")
                            : absl::StrCat("<see cref=\"", type, "\"/>");
}

void Prose::WriteComment(const Paragraphs& paragraphs, const Paragraphs& tags, Code& code) const {
  const std::string_view marker = language_ == kCpp ? "//" : language_ == kJava ? " *" : "///";
  if (language_ == kJava) code.Line("/**");
  for (size_t i = 0; i < paragraphs.size(); ++i) {
    const std::string& text = paragraphs[i];
    if (language_ == kCsharp) {
      const std::string_view open = i == 0 ? "<summary>" : "<para>";
      const std::string_view close = i == 0 ? "" : "</para>";
      code.Comment(absl::StrCat(open, text, close, i + 1 < paragraphs.size() ? "" : "</summary>"),
                   marker);
    } else {
      if (i > 0) code.Line(marker);
      code.Comment(language_ == kJava && i > 0 ? "<p>" + text : text, marker);
    }
  }
  if (!tags.empty() && language_ != kCsharp) code.Line(marker);
  for (const std::string& tag : tags) code.Comment(tag, marker);
  if (language_ == kJava) code.Line(" */");
}

}  // namespace skiff::opgen::api
