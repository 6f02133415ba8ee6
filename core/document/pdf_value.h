// The syntax of a PDF's objects.
#ifndef SKIFF_CORE_DOCUMENT_PDF_VALUE_H_
#define SKIFF_CORE_DOCUMENT_PDF_VALUE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skiff::document {

struct PdfValue {
  // A word is a number, a name, a string or a keyword.
  enum class Kind { kWord, kReference, kArray, kDictionary };

  static PdfValue Word(std::string text) { return {Kind::kWord, std::move(text)}; }
  static PdfValue Array(std::vector<PdfValue> members) {
    return {Kind::kArray, "", std::move(members)};
  }
  static PdfValue String(std::string_view bytes);

  bool is(std::string_view word) const { return kind == Kind::kWord && text == word; }
  bool is_null() const { return is("null"); }
  bool is_string() const { return text.starts_with('(') || text.starts_with('<'); }
  // What a string stands for.
  std::string bytes() const;
  // The whole part of a number, or the object that is referred to. Zero for anything else.
  int64_t number() const;

  // An array's first member. Anything else is itself.
  const PdfValue& first() const {
    return kind == Kind::kArray && !members.empty() ? members[0] : *this;
  }
  // A dictionary's value, which is null if it has none.
  const PdfValue& operator[](std::string_view key) const;
  // Null removes the key. What is no dictionary becomes one.
  void Set(std::string_view key, PdfValue value);

  // As it stands between "obj" and "endobj".
  std::string Written() const;

  Kind kind = Kind::kWord;
  // A word as it is written, or the number of the object that is referred to.
  std::string text = "null";
  // A dictionary's keys and values take turns.
  std::vector<PdfValue> members = {};
  // Still encoded as the dictionary says.
  std::optional<std::string> stream = {};
};

// Like a viewer, it makes what it can of anything but values that nest too deeply.
class PdfParser {
 public:
  explicit PdfParser(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view Token();
  PdfValue Value() { return ValueFrom(Token(), 0); }
  // If a stream starts here: its bytes, and all that follows them.
  std::optional<std::string_view> StreamAndRest();
  // After a drawing's BI: that image's size, filters and bytes, under an object's keys.
  PdfValue InlineImage();

 private:
  PdfValue ValueFrom(std::string_view token, int depth);

  std::string_view rest_;
};

// Other characters than digits are passed over.
std::string BytesOfHex(std::string_view written);
// "/A#42" is "/AB".
std::string Unescaped(std::string_view name);
// Each name, unescaped, and how often it comes. So does what looks like one in a string or an
// image.
std::map<std::string, int64_t> NamesIn(std::string_view drawing);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_PDF_VALUE_H_
