#include "core/document/pdf_value.h"

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "core/document/names.h"

namespace skiff::document {
namespace {

// The characters that end a name or a number.
constexpr std::string_view kPdfDelimiters{"\0 \t\r\n\f/[]<>()%", 14};

bool IsUnsigned(std::string_view token) {
  return !token.empty() && std::ranges::all_of(token, absl::ascii_isdigit);
}

std::string BytesOfLiteral(std::string_view inner) {
  constexpr std::string_view kEscapes = "nrtbf";
  constexpr std::string_view kEscaped = "\n\r\t\b\f";
  std::string bytes;
  for (size_t i = 0; i < inner.size(); ++i) {
    if (inner[i] != '\\' || i + 1 == inner.size()) {
      bytes += inner[i];
      continue;
    }
    const std::string_view next = inner.substr(++i, 3);
    if (const auto octal = next.substr(0, next.find_first_not_of("01234567")); !octal.empty()) {
      bytes += static_cast<char>(std::stoi(std::string(octal), nullptr, 8));
      i += octal.size() - 1;
    } else if (inner[i] == '\r' || inner[i] == '\n') {
      if (next.starts_with("\r\n")) ++i;
    } else {
      const size_t escape = kEscapes.find(inner[i]);
      bytes += escape != std::string_view::npos ? kEscaped[escape] : inner[i];
    }
  }
  return bytes;
}

}  // namespace

std::string BytesOfHex(std::string_view written) {
  std::string digits;
  std::ranges::copy_if(written, std::back_inserter(digits), absl::ascii_isxdigit);
  digits.resize(digits.size() + digits.size() % 2, '0');
  std::string bytes;
  return absl::HexStringToBytes(digits, &bytes) ? bytes : "";
}

std::string Unescaped(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_escape = name[i] == '#' && i + 2 < name.size();
    plain += is_escape ? BytesOfHex(name.substr(i + 1, 2)) : std::string(1, name[i]);
    if (is_escape) i += 2;
  }
  return plain;
}

std::map<std::string, int64_t> NamesIn(std::string_view drawing) {
  std::map<std::string, int64_t> names;
  for (size_t at = drawing.find('/'); at != std::string_view::npos; at = drawing.find('/', at + 1))
    ++names[Unescaped(drawing.substr(at, drawing.find_first_of(kPdfDelimiters, at + 1) - at))];
  return names;
}

PdfValue PdfValue::String(std::string_view bytes) {
  return Word(absl::StrCat("<", absl::BytesToHexString(bytes), ">"));
}

std::string PdfValue::bytes() const {
  return text.starts_with('(') ? BytesOfLiteral(std::string_view(text).substr(1, text.size() - 2))
                               : BytesOfHex(text);
}

int64_t PdfValue::number() const {
  double number = 0;
  return absl::SimpleAtod(text, &number) && std::abs(number) < 1e15 ? static_cast<int64_t>(number)
                                                                    : 0;
}

const PdfValue& PdfValue::operator[](std::string_view key) const {
  for (size_t i = 0; kind == Kind::kDictionary && i < members.size(); i += 2) {
    if (members[i].text == key) return members[i + 1];
  }
  static const auto* const null = new PdfValue();
  return *null;
}

void PdfValue::Set(std::string_view key, PdfValue value) {
  if (kind != Kind::kDictionary) *this = {Kind::kDictionary, ""};
  for (auto entry = members.begin(); entry != members.end();)
    entry = entry->text == key ? members.erase(entry, entry + 2) : entry + 2;
  if (value.is_null()) return;
  members.push_back(Word(std::string(key)));
  members.push_back(std::move(value));
}

std::string PdfValue::Written() const {
  if (kind == Kind::kWord) return text;
  if (kind == Kind::kReference) return text + " 0 R";
  std::string inner;
  for (const PdfValue& member : members) absl::StrAppend(&inner, member.Written(), " ");
  if (kind == Kind::kArray) return absl::StrCat("[", inner, "]");
  if (!stream) return absl::StrCat("<<", inner, ">>");
  return absl::StrCat("<<", inner, "/Length ", stream->size(), ">>\nstream\n", *stream,
                      "\nendstream");
}

std::string_view PdfParser::Token() {
  const auto take = [&](size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  };
  constexpr std::string_view kBlanks = kPdfDelimiters.substr(0, 6);
  for (take(rest_.find_first_not_of(kBlanks)); rest_.starts_with('%');
       take(rest_.find_first_not_of(kBlanks)))
    take(rest_.find_first_of("\r\n"));
  if (rest_.empty()) return {};
  if (rest_.starts_with("<<") || rest_.starts_with(">>")) return take(2);
  if (rest_[0] == '<') return take(std::min(rest_.find('>'), rest_.size()) + 1);
  if (rest_[0] == '[' || rest_[0] == ']') return take(1);
  if (rest_[0] != '(') return take(rest_.find_first_of(kPdfDelimiters, 1));
  size_t size = 1;
  for (int open = 1; open > 0 && size < rest_.size(); ++size) {
    open += rest_[size] == '(' ? 1 : rest_[size] == ')' ? -1 : 0;
    if (rest_[size] == '\\') ++size;
  }
  return take(size);
}

std::optional<std::string_view> PdfParser::StreamAndRest() {
  if (Token() != "stream") return std::nullopt;
  for (const char blank : {' ', '\r', '\n'}) {
    if (rest_.starts_with(blank)) rest_.remove_prefix(1);
  }
  return rest_;
}

PdfValue PdfParser::InlineImage() {
  constexpr std::array<std::string_view, 5> kKeys = {"/Width", "/Height", "/Filter", "/DecodeParms",
                                                     "/BitsPerComponent"};
  constexpr std::array<std::string_view, 5> kShortKeys = {"/W", "/H", "/F", "/DP", "/BPC"};
  PdfValue image;
  for (std::string_view key; (key = Token()).starts_with('/');) {
    const PdfValue value = Value();
    for (size_t i = 0; i < kKeys.size(); ++i) {
      if (key == kKeys[i] || key == kShortKeys[i]) image.Set(kKeys[i], value);
    }
  }
  // Nothing gives the length of its bytes. A filter of text has its own end, and otherwise text
  // follows the keyword that ends them.
  const auto is_end = [&](size_t at) {
    const std::string_view next = rest_.substr(at + 2, 10);
    const auto is_text = [](char one) {
      return absl::ascii_isprint(one) || absl::ascii_isspace(one);
    };
    return absl::ascii_isspace(rest_[at - 1]) && (next.empty() || absl::ascii_isspace(next[0])) &&
           std::ranges::all_of(next, is_text);
  };
  const std::string& filter = image["/Filter"].first().text;
  size_t end = 0;
  if (filter.starts_with("/A")) {
    end = std::min(rest_.find(filter.find("85") != std::string::npos ? '~' : '>'), rest_.size());
  } else {
    const auto number = [&](const char* key) { return std::max(1.0 * image[key].number(), 1.0); };
    const double plain = number("/Width") * number("/Height") * number("/BitsPerComponent") / 8;
    if (filter == "null") end = static_cast<size_t>(std::min(plain, 1.0 * rest_.size()));
    do {
      end = std::min(rest_.find("EI", end + 1), rest_.size());
    } while (end < rest_.size() && !is_end(end));
  }
  image.stream = rest_.substr(std::min<size_t>(1, end), end - 1);
  rest_.remove_prefix(end);
  return image;
}

PdfValue PdfParser::ValueFrom(std::string_view token, int depth) {
  using enum PdfValue::Kind;
  const auto is_end = [](std::string_view one) {
    return one.empty() || one == "]" || one == ">>" || one == "endobj";
  };
  if (is_end(token)) return {};
  if (PdfParser ahead = *this;
      IsUnsigned(token) && IsUnsigned(ahead.Token()) && ahead.Token() == "R") {
    *this = ahead;
    return {kReference, std::string(token)};
  }
  if (token != "[" && token != "<<") return PdfValue::Word(std::string(token));
  constexpr int kDeepest = 64;
  if (depth > kDeepest) Fail(ErrorCode::kDataLoss, "the PDF is damaged: a value nests too deeply");
  PdfValue value{token == "[" ? kArray : kDictionary, ""};
  for (token = Token(); !is_end(token); token = Token()) {
    const bool is_key = value.kind == kDictionary && value.members.size() % 2 == 0;
    if (!is_key || token.starts_with('/')) value.members.push_back(ValueFrom(token, depth + 1));
  }
  if (value.kind == kDictionary && value.members.size() % 2 != 0) value.members.pop_back();
  return value;
}

}  // namespace skiff::document
