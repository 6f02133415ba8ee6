// How PdfObjects finds a file's objects.
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/document/byte_order.h"
#include "core/document/input/pdf_objects.h"

namespace skiff::document {
namespace {

// The format's own limit.
constexpr int64_t kMostObjects = 8'388'607;

[[noreturn]] void RefuseTable() {
  Fail(ErrorCode::kDataLoss, "the PDF is damaged: its objects cannot be found");
}

int64_t CountIn(std::string_view token, int64_t most) {
  int64_t count = 0;
  if (!absl::SimpleAtoi(token, &count) || count < 0 || count > most) RefuseTable();
  return count;
}

// Gives the file's size if there is none.
int64_t Find(ByteSource& bytes, std::string_view word, int64_t from) {
  constexpr int64_t kChunk = 1 << 12;
  for (; from < bytes.size(); from += kChunk) {
    const size_t found = bytes.Read(from, kChunk + std::ssize(word)).find(word);
    if (found != std::string_view::npos) return from + static_cast<int64_t>(found);
  }
  return bytes.size();
}

// The length of the "12 0 " that the text ends in, or zero.
int64_t LengthOfNumbersEnding(std::string_view text) {
  std::string_view rest = text;
  for (int number = 0; number < 2; ++number) {
    rest = absl::StripTrailingAsciiWhitespace(rest);
    if (rest.empty() || !absl::ascii_isdigit(rest.back())) return 0;
    rest = rest.substr(0, rest.find_last_not_of("0123456789") + 1);
  }
  return std::ssize(text) - std::ssize(rest);
}

}  // namespace

// PDFium would mend a file that is cut short, and give blank pages for what is lost.
int64_t OffsetOfTable(ByteSource bytes) {
  constexpr int64_t kMostPadding = 1 << 20;
  constexpr std::string_view kKeyword = "startxref";
  const std::string_view tail =
      bytes.Read(std::max<int64_t>(bytes.size() - kMostPadding, 0), kMostPadding);
  const size_t end = tail.rfind(kKeyword);
  if (end == std::string_view::npos || absl::StrContains(tail.substr(end), " 0 obj"))
    Fail(ErrorCode::kDataLoss, "the PDF is cut short");
  return PdfParser(tail.substr(end + kKeyword.size())).Value().number();
}

PdfObjects::PdfObjects(const ByteSource& bytes, const std::string& password, bool is_table_wrong)
    : bytes_(bytes), header_(static_cast<int64_t>(bytes_.Read(0, 1028).find("%PDF"))) {
  if (header_ < 0) RefuseTable();
  try {
    if (!is_table_wrong) Complete(ReadTable(), password);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
    pages_.clear();
  }
  if (pages_.empty()) Complete(Search(), password);
}

std::vector<int64_t> PdfObjects::ReadTable() {
  starts_ = {bytes_.size()};
  // The latest section comes first, and has the last word.
  std::set<int64_t> seen;
  for (int64_t offset = OffsetOfTable(bytes_); offset > 0 && seen.insert(offset).second;) {
    const PdfValue trailer = ReadSection(offset);
    if (trailer_.is_null()) trailer_ = trailer;
    if (const int64_t hidden = trailer["/XRefStm"].number(); hidden > 0) ReadSection(hidden);
    offset = trailer["/Prev"].number();
  }
  std::vector<int64_t> containers;
  for (const auto& [object, entry] : entries_) {
    if (entry.container != 0) containers.push_back(entry.container);
  }
  return containers;
}

// What comes later in the file has the last word.
std::vector<int64_t> PdfObjects::Search() {
  constexpr int64_t kLongestNumbers = 32;
  constexpr int64_t kLongestDictionary = 1 << 12;
  was_searched_ = true;
  trailer_ = {};
  cipher_.reset();
  entries_.clear();
  unpacked_.clear();
  branches_.clear();
  starts_ = {bytes_.size()};
  const auto add_trailer = [&](const PdfValue& trailer) {
    for (const char* key : {"/Root", "/Info", "/Encrypt", "/ID"}) {
      if (!trailer[key].is_null()) trailer_.Set(key, trailer[key]);
    }
  };
  std::vector<int64_t> containers;
  int64_t trailer = -1;
  for (int64_t at = header_; at < bytes_.size();) {
    if (trailer < at) trailer = Find(bytes_, "trailer", at);
    const int64_t keyword = Find(bytes_, "obj", at);
    for (; trailer < keyword; trailer = Find(bytes_, "trailer", trailer + 1))
      add_trailer(PdfParser(bytes_.Read(trailer + 7, kLongestDictionary)).Value());
    const int64_t before = std::max(keyword - kLongestNumbers, at);
    const int64_t start = keyword - LengthOfNumbersEnding(bytes_.Read(before, keyword - before));
    at = keyword + 3;
    const int64_t object = PdfParser(bytes_.Read(start, keyword - start)).Value().number();
    if (object == 0 || keyword == bytes_.size()) continue;
    entries_[object] = {.offset = start - header_};
    starts_.insert(start - header_);

    const std::string_view text = bytes_.Read(at, kLongestDictionary);
    PdfParser parser(text.substr(0, text.find("obj")));
    const PdfValue head = parser.Value();
    const std::optional<std::string_view> stream = parser.StreamAndRest();
    if (!stream) continue;
    if (head["/Type"].is("/XRef")) add_trailer(head);
    if (head["/Type"].is("/ObjStm")) containers.push_back(object);
    // The stream may be another PDF.
    const int64_t end = at + (stream->data() - text.data()) + head["/Length"].number();
    if (end > at && PdfParser(bytes_.Read(end, 16)).Token().starts_with("endstream")) at = end;
  }
  return containers;
}

void PdfObjects::Complete(const std::vector<int64_t>& containers, const std::string& password) {
  if (!trailer_["/Encrypt"].is_null()) {
    const PdfValue identities = WhollyResolved(trailer_["/ID"], 1);
    cipher_ = PdfCipher(WhollyResolved(trailer_["/Encrypt"], 3),
                        identities.members.empty() ? "" : identities.members[0].bytes(), password);
  }
  for (const int64_t container : containers) {
    try {
      if (unpacked_.try_emplace(container).second) AddObjectsIn(container);
    } catch (const Error& error) {
      // The pages that need those objects will lack them.
      if (error.code() != ErrorCode::kDataLoss) throw;
    }
  }
  const PdfValue tree = Resolved(trailer_["/Root"])["/Pages"];
  if (Resolved(tree).is_null()) RefuseTable();
  std::set<int64_t> seen;
  AddPages(tree, 0, seen);
}

PdfValue PdfObjects::ReadSection(int64_t offset) {
  if (offset > bytes_.size()) RefuseTable();
  starts_.insert(offset);
  std::string text;
  for (int64_t size = 1 << 12; !absl::StrContains(text, "startxref"); size *= 2) {
    if (offset + size / 2 > bytes_.size() + (1 << 12)) RefuseTable();
    vision::CheckFileSize(size);
    text = BytesAt(offset, size);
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
  const std::string rows = Unpack(table, {}).bytes;
  const std::vector<PdfValue>& widths = table["/W"].members;
  if (widths.size() != 3) RefuseTable();
  std::vector<PdfValue> ranges = table["/Index"].members;
  if (ranges.empty()) ranges = {PdfValue::Word("0"), table["/Size"]};
  std::string_view rest = rows;
  const auto take = [&](const PdfValue& width) {
    const int64_t count = CountIn(width.text, std::min<int64_t>(std::ssize(rest), 8));
    return static_cast<int64_t>(NumberIn(std::exchange(rest, rest.substr(count)).substr(0, count)));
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
  // An object that is said to be outside the file is lost, as it would be at its last byte.
  if (entry.offset < 0 || entry.offset >= bytes_.size()) entry.offset = bytes_.size() - 1;
  starts_.insert(entry.offset);
  Entry& known = entries_.try_emplace(object, entry).first->second;
  // A file for old readers too lists as free what it has in streams.
  if (known.offset == 0 && known.container == 0 && entry.container != 0) known = entry;
}

void PdfObjects::AddObjectsIn(int64_t container) {
  const PdfValue stream = Resolved({PdfValue::Kind::kReference, absl::StrCat(container)});
  const std::string_view all = unpacked_[container] = Unpack(stream, {}).bytes;
  vision::CheckFileSize(unpacked_bytes_ += std::ssize(all));
  const std::string_view objects =
      all.substr(CountIn(Resolved(stream["/First"]).text, std::ssize(all)));
  PdfParser index(all);
  for (int64_t left = CountIn(Resolved(stream["/N"]).text, kMostObjects); left > 0; --left) {
    Entry& entry = entries_[CountIn(index.Token(), kMostObjects)];
    const std::string_view text = objects.substr(CountIn(index.Token(), std::ssize(objects)));
    if (was_searched_ ? entry.offset < entries_[container].offset : entry.container == container)
      entry = {.container = container, .text = text};
  }
}

// As PDFium does, it takes anything without kids for a page.
void PdfObjects::AddPages(const PdfValue& node, int depth, std::set<int64_t>& seen) {
  PdfValue own = Resolved(node);
  const PdfValue kids = Resolved(own["/Kids"]);
  if (kids.is_null()) return pages_.push_back(node);
  if (depth > kDeepestPageTree || !seen.insert(node.number()).second) RefuseTable();
  own.Set("/Kids", {});
  // As an object of their own, resources that many pages inherit are not copied for each. No
  // object of the file has such a number.
  if (own["/Resources"].kind == PdfValue::Kind::kDictionary) {
    const int64_t number = -std::ssize(seen);
    unpacked_[number] = own["/Resources"].Written();
    entries_[number] = {.text = unpacked_[number]};
    own.Set("/Resources", {PdfValue::Kind::kReference, absl::StrCat(number)});
  }
  if (node.kind == PdfValue::Kind::kReference) branches_[node.number()] = std::move(own);
  for (const PdfValue& kid : kids.members) AddPages(kid, depth + 1, seen);
}

}  // namespace skiff::document
