#include "core/document/output/pdf_copy.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

namespace skiff::document {
namespace {

constexpr int kDeepestPdf = 200;

[[noreturn]] void RefuseCopy() { Fail(ErrorCode::kDataLoss, "the PDF's page cannot be copied"); }

int64_t IntegerIn(std::string_view word) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(word, &number)) RefuseCopy();
  return number;
}

struct PdfValue {
  enum class Kind { kWord, kReference, kArray, kDictionary };

  static PdfValue Word(std::string text) { return {Kind::kWord, std::move(text)}; }

  // The value of a dictionary's key, which is added as null if it is missing.
  PdfValue& operator[](std::string_view key) {
    if (kind != Kind::kDictionary) *this = {Kind::kDictionary, ""};
    for (size_t i = 0; i + 1 < members.size(); i += 2) {
      if (members[i].text == key) return members[i + 1];
    }
    members.push_back(Word(std::string(key)));
    return members.emplace_back(Word("null"));
  }

  Kind kind;
  // A word is written as it stands: a number, a name or a string. A reference is its object's
  // number.
  std::string text;
  // A dictionary's keys and values take turns.
  std::vector<PdfValue> members = {};
  std::optional<std::string_view> stream = {};
};
using PdfKind = PdfValue::Kind;

class PdfParser {
 public:
  PdfParser(std::string_view file, size_t offset)
      : rest_(file.substr(std::min(offset, file.size()))) {}

  std::string_view Token() {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    if (rest_.empty()) RefuseCopy();
    size_t size = 1;
    if (rest_.starts_with("<<") || rest_.starts_with(">>")) {
      size = 2;
    } else if (rest_[0] == '<') {
      size = std::min(rest_.find('>'), rest_.size() - 1) + 1;
    } else if (rest_[0] == '(') {
      for (int open = 1; open > 0 && size < rest_.size(); ++size) {
        open += rest_[size] == '(' ? 1 : rest_[size] == ')' ? -1 : 0;
        if (rest_[size] == '\\') ++size;
      }
    } else if (rest_[0] != '[' && rest_[0] != ']') {
      size = rest_.find_first_of(" \t\r\n/[]<>(", 1);
    }
    return Take(size);
  }

  PdfValue Value(int depth = 0) { return ValueFrom(Token(), depth); }

  // From "1 0 obj" on.
  PdfValue Object() {
    for (int i = 0; i < 3; ++i) Token();
    PdfValue value = Value();
    if (value.kind != PdfKind::kDictionary || Token() != "stream") return value;
    Take(rest_.starts_with('\r') ? 2 : 1);
    value.stream = Take(IntegerIn(value["/Length"].text));
    return value;
  }

 private:
  std::string_view Take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  PdfValue ValueFrom(std::string_view token, int depth) {
    if (token != "[" && token != "<<") return PdfValue::Word(std::string(token));
    if (depth > kDeepestPdf) RefuseCopy();
    PdfValue value{token == "[" ? PdfKind::kArray : PdfKind::kDictionary, ""};
    std::vector<PdfValue>& members = value.members;
    for (token = Token(); token != "]" && token != ">>"; token = Token()) {
      if (token == "R" && members.size() >= 2) {
        members.pop_back();
        members.back().kind = PdfKind::kReference;
      } else {
        members.push_back(ValueFrom(token, depth + 1));
      }
    }
    return value;
  }

  std::string_view rest_;
};

class PageCopier {
 public:
  PageCopier(std::string_view pdf, PdfFile& to) : pdf_(pdf), to_(to) {
    PdfParser end(pdf, pdf.rfind("startxref"));
    end.Token();
    PdfParser table(pdf, IntegerIn(end.Token()));
    if (table.Token() != "xref") RefuseCopy();
    for (std::string_view first = table.Token(); first != "trailer"; first = table.Token()) {
      for (int64_t object = IntegerIn(first), left = IntegerIn(table.Token()); left > 0;
           --left, ++object) {
        const int64_t offset = IntegerIn(table.Token());
        table.Token();
        if (table.Token() == "n") offsets_[object] = offset;
      }
    }
    trailer_ = table.Value();
  }

  int Copy(const Overlay& overlay) {
    PdfValue kids = Resolved(Resolved(Resolved(trailer_["/Root"])["/Pages"])["/Kids"]);
    if (kids.members.size() != 1) RefuseCopy();
    const int number = numbers_[IntegerIn(kids.members[0].text)] = to_.Reserve();
    PdfValue page = Resolved(kids.members[0]);

    PdfValue& resources = page["/Resources"];
    resources = Resolved(resources);
    PdfValue& fonts = resources["/Font"];
    fonts = Resolved(fonts);
    // The page may have been through here before.
    std::string name = "/SkiffText";
    while (fonts[name].text != "null") name += '_';
    fonts[name] = PdfValue::Word(PdfReference(overlay.font));
    const int text = to_.Add(PdfFile::DeflatedStream(overlay.contents(name)));

    // The page's own streams may leave the graphics state as they like.
    PdfValue& contents = page["/Contents"];
    const PdfValue own = Resolved(contents);
    PdfValue all{
        PdfKind::kArray, "", {PdfValue::Word(PdfReference(to_.Add(PdfFile::Stream("", "q"))))}};
    if (own.kind == PdfKind::kArray)
      all.members.insert(all.members.end(), own.members.begin(), own.members.end());
    if (own.stream) all.members.push_back(contents);
    for (const int added : {to_.Add(PdfFile::Stream("", "Q")), text})
      all.members.push_back(PdfValue::Word(PdfReference(added)));
    contents = std::move(all);

    int degrees = 0;
    if (!absl::SimpleAtoi(Resolved(page["/Rotate"]).text, &degrees)) degrees = 0;
    page["/Rotate"] = PdfValue::Word(absl::StrCat((degrees % 360 + 360 + overlay.rotation) % 360));
    page["/Parent"] = PdfValue::Word(PdfReference(overlay.parent));
    to_.Put(number, Written(page, 0));
    return number;
  }

 private:
  PdfValue Resolved(const PdfValue& value) const {
    if (value.kind != PdfKind::kReference) return value;
    const auto found = offsets_.find(IntegerIn(value.text));
    return found != offsets_.end() ? PdfParser(pdf_, found->second).Object()
                                   : PdfValue::Word("null");
  }

  // An object gets its number once all that it uses has one, unless one of those leads back to it.
  int Copied(const PdfValue& reference, int depth) {
    const auto [entry, is_new] = numbers_.try_emplace(IntegerIn(reference.text), 0);
    int& number = entry->second;
    if (!is_new) return number != 0 ? number : number = to_.Reserve();
    const PdfValue value = Resolved(reference);
    std::string body = Written(value, depth);
    if (value.stream) absl::StrAppend(&body, "\nstream\n", *value.stream, "\nendstream");
    if (number == 0) return number = to_.Add(body);
    to_.Put(number, body);
    return number;
  }

  std::string Written(const PdfValue& value, int depth) {
    if (depth > kDeepestPdf) RefuseCopy();
    if (value.kind == PdfKind::kWord) return value.text;
    if (value.kind == PdfKind::kReference) return PdfReference(Copied(value, depth + 1));
    const bool is_array = value.kind == PdfKind::kArray;
    std::string text = is_array ? "[" : "<<";
    for (size_t i = 0; i < value.members.size(); ++i) {
      // PDFium leaves these as they were in the whole file, where they led to its other pages.
      const std::string_view key =
          is_array || i % 2 == 0 ? "" : std::string_view(value.members[i - 1].text);
      const bool is_stale = value.members[i].kind == PdfKind::kReference &&
                            (key == "/Parent" || key == "/Prev" || key == "/First");
      absl::StrAppend(&text, is_stale ? "null" : Written(value.members[i], depth + 1), " ");
    }
    return text + (is_array ? "]" : ">>");
  }

  std::string_view pdf_;
  PdfFile& to_;
  std::map<int64_t, int64_t> offsets_;
  PdfValue trailer_;
  // The new number of each object that has been met; zero while it is being copied.
  std::map<int64_t, int> numbers_;
};

}  // namespace

int CopyOnlyPage(std::string_view pdf, const Overlay& overlay, PdfFile& to) {
  return PageCopier(pdf, to).Copy(overlay);
}

}  // namespace skiff::document
