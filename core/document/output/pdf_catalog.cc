#include "core/document/output/pdf_catalog.h"

namespace skiff::document {
namespace {

PdfValue Joined(PdfValue first, PdfValue second) {
  if (first.is_null()) return second;
  if (first.kind != second.kind) return first;
  if (first.kind == PdfValue::Kind::kArray) {
    std::ranges::move(second.members, std::back_inserter(first.members));
    return first;
  }
  for (size_t i = 0; i < second.members.size(); i += 2) {
    const std::string& key = second.members[i].text;
    first.Set(key, Joined(first[key], std::move(second.members[i + 1])));
  }
  return first;
}

// Puts `own` as that object, with its children. Returns how many of those show when it is open.
int PutBookmark(const Bookmark& own, PdfValue entries, int object, PdfFile& file) {
  std::vector<int> numbers(own.children.size());
  std::ranges::generate(numbers, [&] { return file.Reserve(); });
  int shown = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Bookmark& child = own.children[i];
    PdfValue links = child.entries;
    links.Set("/Parent", NewReference(object));
    if (i > 0) links.Set("/Prev", NewReference(numbers[i - 1]));
    if (i + 1 < numbers.size()) links.Set("/Next", NewReference(numbers[i + 1]));
    const int below = PutBookmark(child, std::move(links), numbers[i], file);
    shown += 1 + (child.is_open ? below : 0);
  }
  if (!numbers.empty()) {
    entries.Set("/First", NewReference(numbers.front()));
    entries.Set("/Last", NewReference(numbers.back()));
    entries.Set("/Count", PdfValue::Word(absl::StrCat(own.is_open ? shown : -shown)));
  }
  file.Put(object, entries.Written());
  return shown;
}

}  // namespace

void PdfCatalog::Append(PdfCatalog other) {
  entries = Joined(std::move(entries), std::move(other.entries));
  information = Joined(std::move(information), std::move(other.information));
  std::ranges::move(other.bookmarks, std::back_inserter(bookmarks));
}

std::string PdfCatalog::Put(int page_tree, PdfFile& file) const {
  PdfValue root = entries;
  root.Set("/Type", PdfValue::Word("/Catalog"));
  root.Set("/Pages", NewReference(page_tree));
  if (!bookmarks.empty()) {
    const int outlines = file.Reserve();
    PutBookmark({.is_open = true, .children = bookmarks}, {}, outlines, file);
    root.Set("/Outlines", NewReference(outlines));
  }
  std::string trailer = "/Root " + PdfReference(file.Add(root.Written()));
  if (information.is_null()) return trailer;
  // A trailer is not encrypted, so it holds no strings of its own.
  const bool is_direct = information.kind == PdfValue::Kind::kDictionary;
  return absl::StrCat(
      trailer, "/Info ",
      is_direct ? PdfReference(file.Add(information.Written())) : information.Written());
}

}  // namespace skiff::document
