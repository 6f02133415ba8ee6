// Writes a schema's docs as comments. Whatever they hold, they stay text.
#ifndef SKIFF_TOOLS_OPGEN_API_PROSE_H_
#define SKIFF_TOOLS_OPGEN_API_PROSE_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tools/opgen/api/api.h"
#include "tools/opgen/code.h"

namespace skiff::opgen::api {

// Whether `name` is one of skiff::ErrorCode: "kNotFound".
bool IsErrorCode(std::string_view name);

// The doc comments of one language. Names in backquotes are spelled as that language spells them.
class Prose {
 public:
  Prose(const Api& api, Language language) : api_(api), language_(language) {}

  // `more` is a sentence for the end of the last paragraph.
  void Write(const Repeated<std::string>& doc, Code& code, std::string_view more = {}) const;
  void Write(std::string_view paragraph, Code& code) const;
  // `siblings` are all the fields of its record.
  void WriteField(const def::Field& field, const Repeated<def::Field>& siblings, Code& code) const;
  // As WriteField, and then the default, where the declaration does not show it.
  void WriteOption(const def::Field& field, const def::Options& options, Code& code) const;
  void WriteMethod(const def::Method& method, Code& code, std::string_view more = {}) const;

 private:
  using Paragraphs = std::vector<std::string>;
  // The spellings of the fields or the parameters that a doc may name on their own.
  using Scope = std::map<std::string, std::string, std::less<>>;

  Paragraphs MarkupOf(const Repeated<std::string>& doc, const Scope& scope) const;
  Paragraphs MarkupOf(const def::Field& field, const Repeated<def::Field>& siblings) const;
  std::string Markup(std::string_view text, const Scope& scope) const;
  std::string Reference(std::string_view name, const Scope& scope) const;
  std::string Member(const std::string& owner, const std::string& name) const;
  std::string Exception(std::string_view code) const;
  std::string AsCode(std::string_view text) const;
  std::string AsLink(std::string_view type) const;
  // `tags` follow the paragraphs. All is in the language's markup.
  void WriteComment(const Paragraphs& paragraphs, const Paragraphs& tags, Code& code) const;

  const Api& api_;
  Language language_;
};

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_PROSE_H_
