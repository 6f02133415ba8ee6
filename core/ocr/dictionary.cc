#include "dictionary.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "script.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

using Texts = std::vector<std::string>;

bool IsText(std::string_view bytes) {
  return Utf8Of(CodePointsOf(bytes)) == bytes && !absl::StrContains(bytes, '\0');
}

Texts LinesOf(std::string_view bytes) {
  if (!IsText(bytes)) {
    Fail(ErrorCode::kDataLoss, "it is not UTF-8; save it in that encoding");
  }
  const std::string_view text = absl::StripPrefix(bytes, "\xEF\xBB\xBF");
  Texts lines;
  for (const std::string_view line :
       absl::StrSplit(text, absl::StrContains(text, '\n') ? '\n' : '\r')) {
    // Spaces around a character are an editor's, but a space may be the character.
    const std::string_view character = absl::StripAsciiWhitespace(line);
    lines.emplace_back(character.empty() && absl::StrContains(line, ' ') ? " " : character);
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

std::filesystem::path FindBeside(const std::filesystem::path& model, int64_t classes) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : vision::ContentsOf(vision::FolderOf(model))) {
    const std::u8string name = file.filename().u8string();
    const auto has = [&](const char8_t* word) { return name.find(word) != std::u8string::npos; };
    if (name.ends_with(u8".txt") && !name.starts_with('.') && (has(u8"dict") || has(u8"keys"))) {
      files.push_back(file);
    }
  }
  if (files.size() == 1) return files[0];
  Fail(ErrorCode::kNotFound, "its folder has ",
       files.empty() ? "no dictionary" : "several dictionaries",
       "; name the one that it was trained with, which has ", classes - 2, " or ", classes - 1,
       " lines");
}

// One class is the blank, and one more may be a space.
bool Fits(int64_t characters, int64_t classes) {
  return characters == classes - 1 || characters == classes - 2;
}

// An empty line is either a stray one, or a space that an editor has trimmed. Taking one for the
// other would shift every later character, so only the model's size can decide.
Texts WithoutEmptyLines(Texts lines, int64_t classes) {
  const int64_t empty = std::ranges::count(lines, "");
  if (empty == 1 && Fits(std::ssize(lines), classes)) {
    const auto line = std::ranges::find(lines, "");
    if (Fits(std::ssize(lines) - 1, classes)) {
      Fail(ErrorCode::kDataLoss, "line ", line - lines.begin() + 1,
           " is empty; delete it, or put a space there if that is its character");
    }
    *line = " ";
  }
  std::erase(lines, "");
  return lines;
}

Texts Fitted(Texts characters, int64_t classes) {
  if (!Fits(std::ssize(characters), classes)) {
    Fail(ErrorCode::kInvalidArgument, "it has ", characters.size(),
         " characters, but the model needs ", classes - 2, " or ", classes - 1,
         "; use the dictionary that it was trained with");
  }
  characters.insert(characters.begin(), "");
  characters.resize(classes, " ");
  return characters;
}

}  // namespace

Texts ReadAlphabet(const std::filesystem::path& file, const std::filesystem::path& model,
                   const Texts& listed, std::string_view embedded, int64_t classes) {
  const auto fitted = [&](std::string_view text) {
    return Fitted(WithoutEmptyLines(LinesOf(text), classes), classes);
  };
  if (file.empty() && !listed.empty()) {
    return About("the dictionary in inference.yml", [&] { return Fitted(listed, classes); });
  }
  if (file.empty() && !embedded.empty()) {
    return About("the dictionary in its metadata", [&] { return fitted(embedded); });
  }
  const std::filesystem::path path = file.empty() ? FindBeside(model, classes) : file;
  return About("dictionary " + Quoted(path),
               [&] { return fitted(vision::ReadFile(path, /*most_megabytes=*/16)); });
}

std::vector<int64_t> ClassesWithin(const Texts& alphabet, std::string_view characters) {
  if (!IsText(characters)) Fail(ErrorCode::kInvalidArgument, "it is not UTF-8 text");
  const std::u32string listed = CodePointsOf(characters);
  std::set<char32_t> allowed(listed.begin(), listed.end());
  std::set<char32_t> unread = allowed;
  allowed.insert(' ');
  unread.erase(' ');
  std::vector<int64_t> classes;
  for (int64_t i = 0; i < std::ssize(alphabet); ++i) {
    const std::u32string text = CodePointsOf(alphabet[i]);
    if (!std::ranges::all_of(text, [&](char32_t one) { return allowed.contains(one); })) continue;
    classes.push_back(i);
    for (const char32_t one : text) unread.erase(one);
  }
  if (!unread.empty()) {
    Fail(ErrorCode::kInvalidArgument, "the dictionary lacks '",
         Utf8Of(std::u32string(unread.begin(), unread.end())), "'");
  }
  return classes;
}

}  // namespace skiff::ocr
