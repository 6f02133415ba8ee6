#include "core/document/input/pdf_objects.h"

#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/document/zlib_streams.h"

namespace skiff::document {
namespace {

// The format's own limit.
constexpr int64_t kMostObjects = 8'388'607;
constexpr int kDeepestPageTree = 1024;

[[noreturn]] void RefuseTable() {
  Fail(ErrorCode::kDataLoss, "the PDF is damaged: its objects cannot be found");
}

int64_t CountIn(std::string_view token, int64_t most) {
  int64_t count = 0;
  if (!absl::SimpleAtoi(token, &count) || count < 0 || count > most) RefuseTable();
  return count;
}

std::string FromAscii85(std::string_view text) {
  std::string digits;
  for (const char character : text.substr(0, text.find('~'))) {
    if (character == 'z') digits += "!!!!!";
    if (character >= '!' && character <= 'u') digits += character;
  }
  const size_t missing = (5 - digits.size() % 5) % 5;
  digits.append(missing, 'u');
  std::string bytes;
  for (size_t start = 0; start < digits.size(); start += 5) {
    uint32_t word = 0;
    for (size_t i = start; i < start + 5; ++i) word = word * 85 + (digits[i] - '!');
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
  }
  bytes.resize(bytes.size() - missing);
  return bytes;
}

std::string FromDeflate(std::string_view packed) {
  std::string bytes;
  const auto append = [&](std::string_view more) {
    bytes += more;
    vision::CheckFileSize(std::ssize(bytes));
  };
  if (!packed.empty() && !Inflate(packed, append))
    Fail(ErrorCode::kDataLoss, "the PDF is damaged: a stream cannot be unpacked");
  return bytes;
}

// Tables store each row as it is, or as its difference from the one above.
std::string WithoutPrediction(std::string_view rows, size_t width) {
  constexpr char kFromAbove = 2;
  std::string bytes;
  for (; rows.size() > width; rows.remove_prefix(width + 1)) {
    if (rows[0] != 0 && rows[0] != kFromAbove) RefuseTable();
    const bool adds = rows[0] == kFromAbove && !bytes.empty();
    for (const char byte : rows.substr(1, width))
      bytes += static_cast<char>(byte + (adds ? bytes[bytes.size() - width] : 0));
  }
  return bytes;
}

}  // namespace

void PdfObjects::Index() {
  constexpr int64_t kMostPadding = 1 << 20;
  header_ = static_cast<int64_t>(bytes_.Read(0, 1028).find("%PDF"));
  const std::string_view tail =
      bytes_.Read(std::max<int64_t>(bytes_.size() - kMostPadding, 0), kMostPadding);
  PdfParser end(tail.substr(std::min(tail.rfind("startxref"), tail.size())));
  if (header_ < 0 || end.Token().empty()) RefuseTable();
  starts_.insert(bytes_.size());

  // The latest section comes first, and has the last word.
  std::set<int64_t> seen;
  for (int64_t offset = CountIn(end.Token(), bytes_.size());
       offset > 0 && seen.insert(offset).second;) {
    const PdfValue trailer = ReadSection(offset);
    if (trailer_.is_null()) trailer_ = trailer;
    if (const int64_t hidden = trailer["/XRefStm"].number(); hidden > 0) ReadSection(hidden);
    offset = trailer["/Prev"].number();
  }
  if (!trailer_["/Encrypt"].is_null()) RefuseTable();
  for (const auto& [object, entry] : entries_) {
    if (entry.container != 0 && !unpacked_.contains(entry.container)) Unpack(entry.container);
  }
  seen.clear();
  AddPages(Resolved(trailer_["/Root"])["/Pages"], 0, seen);
}

PdfValue PdfObjects::ReadSection(int64_t offset) {
  if (offset > bytes_.size()) RefuseTable();
  starts_.insert(offset);
  std::string_view text;
  for (int64_t size = 1 << 12; !absl::StrContains(text, "startxref"); size *= 2) {
    if (offset + size / 2 > bytes_.size() + (1 << 12)) RefuseTable();
    vision::CheckFileSize(size);
    text = bytes_.Read(header_ + offset, size);
  }
  if (PdfParser table(text); table.Token() == "xref") {
    AddTable(table);
    return table.Value();
  }
  PdfValue table = ObjectIn(text, 0);
  AddTableStream(table);
  table.stream.reset();
  return table;
}

void PdfObjects::AddTable(PdfParser& table) {
  for (std::string_view first = table.Token(); first != "trailer"; first = table.Token()) {
    int64_t object = CountIn(first, kMostObjects);
    for (int64_t left = CountIn(table.Token(), kMostObjects); left > 0; --left, ++object) {
      const int64_t offset = CountIn(table.Token(), std::numeric_limits<int64_t>::max());
      table.Token();
      AddEntry(object, {.offset = table.Token() == "n" ? offset : 0});
    }
  }
}

void PdfObjects::AddTableStream(const PdfValue& table) {
  const std::optional<std::string> decoded = Decoded(table);
  const std::vector<PdfValue>& widths = table["/W"].members;
  if (!decoded || widths.size() != 3) RefuseTable();
  std::vector<PdfValue> ranges = table["/Index"].members;
  if (ranges.empty()) ranges = {PdfValue::Word("0"), table["/Size"]};
  std::string_view rest = *decoded;
  const auto take = [&](const PdfValue& width) {
    uint64_t number = 0;
    for (int64_t left = CountIn(width.text, 8); left > 0; --left, rest.remove_prefix(1)) {
      if (rest.empty()) RefuseTable();
      number = number << 8 | static_cast<uint8_t>(rest[0]);
    }
    return static_cast<int64_t>(number);
  };
  if (widths[1].number() == 0) RefuseTable();
  for (size_t i = 0; i + 1 < ranges.size(); i += 2) {
    int64_t object = CountIn(ranges[i].text, kMostObjects);
    for (int64_t left = CountIn(ranges[i + 1].text, kMostObjects); left > 0; --left, ++object) {
      const int64_t type = widths[0].number() == 0 ? 1 : take(widths[0]);
      const int64_t place = take(widths[1]);
      take(widths[2]);
      AddEntry(object, {.offset = type == 1 ? place : 0, .container = type == 2 ? place : 0});
    }
  }
}

void PdfObjects::AddEntry(int64_t object, Entry entry) {
  if (entry.offset < 0 || entry.offset >= bytes_.size()) entry.offset = 0;
  starts_.insert(entry.offset);
  Entry& known = entries_.try_emplace(object, entry).first->second;
  // A file for old readers too lists as free what it has in streams.
  if (known.offset == 0 && known.container == 0 && entry.container != 0) known = entry;
}

void PdfObjects::Unpack(int64_t container) {
  const PdfValue stream = Resolved({PdfValue::Kind::kReference, absl::StrCat(container)});
  std::optional<std::string> decoded = Decoded(stream);
  if (!decoded) RefuseTable();
  vision::CheckFileSize(unpacked_bytes_ += std::ssize(*decoded));
  const std::string_view all = unpacked_[container] = *std::move(decoded);
  const std::string_view objects = all.substr(CountIn(stream["/First"].text, std::ssize(all)));
  PdfParser index(all);
  for (int64_t left = CountIn(stream["/N"].text, kMostObjects); left > 0; --left) {
    const auto entry = entries_.find(CountIn(index.Token(), kMostObjects));
    const int64_t offset = CountIn(index.Token(), std::ssize(objects));
    if (entry != entries_.end() && entry->second.container == container)
      entry->second.text = objects.substr(offset);
  }
}

// As PDFium does, it takes anything without kids for a page.
void PdfObjects::AddPages(const PdfValue& node, int depth, std::set<int64_t>& seen) {
  const PdfValue kids = Resolved(Resolved(node)["/Kids"]);
  if (kids.is_null()) return pages_.push_back(node);
  if (depth > kDeepestPageTree || !seen.insert(node.number()).second) RefuseTable();
  for (const PdfValue& kid : kids.members) AddPages(kid, depth + 1, seen);
}

PdfValue PdfObjects::Resolved(const PdfValue& value, int depth) {
  constexpr int kLongestChain = 8;
  if (value.kind != PdfValue::Kind::kReference) return value;
  const auto found = entries_.find(value.number());
  if (found == entries_.end() || depth > kLongestChain) return {};
  const auto [offset, container, packed] = found->second;
  if (offset == 0) return Resolved(PdfParser(packed).Value(), depth + 1);
  const std::string_view text =
      bytes_.Read(header_ + offset, *starts_.upper_bound(offset) - offset);
  if (PdfParser(text).Value().number() != value.number()) return {};
  PdfValue object = ObjectIn(text, depth);
  return object.kind == PdfValue::Kind::kReference ? Resolved(object, depth + 1) : object;
}

PdfValue PdfObjects::ObjectIn(std::string_view text, int depth) {
  // The keyword may have no blank after it.
  const size_t keyword = text.find("obj");
  if (keyword == std::string_view::npos) return {};
  PdfParser parser(text.substr(keyword + 3));
  PdfValue value = parser.Value();
  if (value.kind != PdfValue::Kind::kDictionary) return value;
  const std::optional<std::string_view> rest = parser.StreamAndRest();
  if (!rest) return value;
  std::string& stream = value.stream.emplace(*rest);
  const auto length = static_cast<size_t>(Resolved(value["/Length"], depth + 1).number());
  const bool is_right =
      length < stream.size() &&
      PdfParser(std::string_view(stream).substr(length)).Token().starts_with("endstream");
  stream.resize(is_right ? length : std::min(stream.find("endstream"), stream.size()));
  value.Set("/Length", {});
  return value;
}

PdfValue PdfObjects::Page(int index) {
  PdfValue page = index < std::ssize(pages_) ? Resolved(pages_[index]) : PdfValue();
  if (page.kind != PdfValue::Kind::kDictionary) RefuseTable();
  PdfValue ancestor = page;
  for (int depth = 0; depth < kDeepestPageTree && !ancestor.is_null(); ++depth) {
    ancestor = Resolved(ancestor["/Parent"]);
    for (const char* key : {"/Resources", "/MediaBox", "/CropBox", "/Rotate"}) {
      if (page[key].is_null()) page.Set(key, ancestor[key]);
    }
  }
  return page;
}

std::vector<PdfValue> PdfObjects::ContentsOf(const PdfValue& page) {
  const PdfValue& contents = page["/Contents"];
  if (contents.is_null()) return {};
  PdfValue resolved = Resolved(contents);
  return resolved.kind == PdfValue::Kind::kArray ? std::move(resolved.members)
                                                 : std::vector{contents};
}

std::optional<std::string> PdfObjects::Decoded(const PdfValue& stream) {
  if (!stream.stream) return std::nullopt;
  const auto list_of = [&](std::string_view key) {
    PdfValue value = Resolved(stream[key]);
    if (value.kind == PdfValue::Kind::kArray || value.is_null()) return std::move(value.members);
    return std::vector{std::move(value)};
  };
  std::string bytes = *stream.stream;
  for (const PdfValue& filter : list_of("/Filter")) {
    if (!filter.is("/FlateDecode") && !filter.is("/ASCII85Decode")) return std::nullopt;
    bytes = filter.is("/FlateDecode") ? FromDeflate(bytes) : FromAscii85(bytes);
  }
  const std::vector<PdfValue> all_settings = list_of("/DecodeParms");
  const PdfValue settings = all_settings.empty() ? PdfValue() : Resolved(all_settings.back());
  if (settings["/Predictor"].number() <= 1) return bytes;
  if (!stream["/Type"].is("/XRef")) return std::nullopt;
  return WithoutPrediction(bytes, CountIn(settings["/Columns"].text, 24));
}

}  // namespace skiff::document
