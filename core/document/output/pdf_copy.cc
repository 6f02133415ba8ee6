#include "core/document/output/pdf_copy.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"

namespace skiff::document {
namespace {

using PdfKind = PdfValue::Kind;

// Of bookmarks, and of names.
constexpr int kDeepestTree = 64;

// Pages are copied only when they are asked for. A signature would not hold for another file.
bool IsLeftBehind(const PdfValue& object) {
  const PdfValue& type = object["/Type"];
  return type.is("/Page") || type.is("/Pages") || type.is("/Catalog") ||
         !object["/ByteRange"].is_null();
}

std::string NameOfDestination(const PdfValue& name) {
  return name.is_string() ? name.bytes() : name.text;
}

void AddNamesIn(std::string_view contents, std::set<std::string, std::less<>>& names) {
  for (size_t start = contents.find('/'); start != std::string_view::npos;
       start = contents.find('/', start + 1))
    names.emplace(
        contents.substr(start, contents.find_first_of(kPdfDelimiters, start + 1) - start));
}

}  // namespace

PdfCopier::PdfCopier(std::unique_ptr<PdfObjects> from, PdfFile& to)
    : from_(std::move(from)), to_(to), catalog_(from_->Resolved(from_->trailer()["/Root"])) {
  const std::vector<PdfValue> named = from_->Resolved(catalog_["/Dests"]).members;
  for (size_t i = 0; i + 1 < named.size(); i += 2) destinations_[named[i].text] = named[i + 1];
  std::set<int64_t> seen;
  AddDestinations(from_->Resolved(catalog_["/Names"])["/Dests"], 0, seen);
}

int PdfCopier::CopyPage(int index, const Overlay& overlay) {
  absl::Cleanup undo = [this, kept = to_.kept_objects()] {
    waiting_.clear();
    std::erase_if(numbers_, [&](const auto& entry) { return entry.second > kept; });
  };
  PdfValue page = PageWith(index, overlay);
  const int64_t old = from_->pages()[index].number();
  // A page may be asked for twice.
  if (!numbers_.contains(old)) numbers_[old] = to_.Reserve();
  const int number = copied_pages_.contains(old) ? to_.Reserve() : numbers_[old];
  to_.Put(number, Renumbered(std::move(page)).Written());
  CopyWaiting();
  std::move(undo).Cancel();
  is_faithful_ = is_faithful_ && index == std::ssize(copied_pages_) && overlay.image == 0;
  copied_pages_.insert(old);
  return number;
}

PdfValue PdfCopier::PageWith(int index, const Overlay& overlay) {
  PdfValue page = from_->Page(index);
  PdfValue resources;
  std::vector<PdfValue> contents;
  if (overlay.image == 0) {
    resources = from_->Resolved(page["/Resources"]);
    DropUnusedImages(page, resources);
    // The page's own streams may leave the graphics state as they like.
    contents = from_->ContentsOf(page);
    contents.insert(contents.begin(), NewReference(to_.Add(PdfFile::Stream("", "q"))));
    contents.push_back(NewReference(to_.Add(PdfFile::Stream("", "Q"))));
  } else {
    PdfValue images;
    images.Set("/Scan", NewReference(overlay.image));
    resources.Set("/XObject", std::move(images));
    // The picture shows the other annotations.
    std::vector<PdfValue> links = from_->Resolved(page["/Annots"]).members;
    std::erase_if(
        links, [&](const PdfValue& one) { return !from_->Resolved(one)["/Subtype"].is("/Link"); });
    page.Set("/Annots", PdfValue::Array(std::move(links)));
  }
  PdfValue fonts = from_->Resolved(resources["/Font"]);
  // The page may have been through here before.
  std::string name = "/SkiffText";
  while (!fonts[name].is_null()) name += '_';
  fonts.Set(name, NewReference(overlay.font));
  resources.Set("/Font", std::move(fonts));
  contents.push_back(NewReference(to_.Add(PdfFile::DeflatedStream(overlay.contents(name)))));

  const int64_t degrees = from_->Resolved(page["/Rotate"]).number() % 360;
  page.Set("/Rotate", PdfValue::Word(absl::StrCat((degrees + 360 + overlay.rotation) % 360)));
  page.Set("/Type", PdfValue::Word("/Page"));
  page.Set("/Parent", NewReference(overlay.parent));
  page.Set("/Resources", std::move(resources));
  page.Set("/Contents", PdfValue::Array(std::move(contents)));
  return page;
}

// Some programs give all pages one list of the file's images.
void PdfCopier::DropUnusedImages(const PdfValue& page, PdfValue& resources) {
  const PdfValue listed = from_->Resolved(resources["/XObject"]);
  if (listed.kind != PdfKind::kDictionary) return;
  std::set<std::string, std::less<>> names;
  for (const PdfValue& stream : from_->ContentsOf(page)) {
    const std::optional<std::string> contents = from_->Decoded(from_->Resolved(stream));
    if (!contents) return;
    AddNamesIn(*contents, names);
  }
  PdfValue used{PdfKind::kDictionary, ""};
  for (size_t i = 0; i < listed.members.size(); i += 2) {
    // A name with an escape may be spelt in several ways.
    const std::string& name = listed.members[i].text;
    if (!names.contains(name) && !absl::StrContains(name, '#')) continue;
    // A form that has no resources of its own uses the page's.
    const PdfValue object = from_->Resolved(listed.members[i + 1]);
    if (object["/Subtype"].is("/Form") && object["/Resources"].is_null()) return;
    used.members.insert(used.members.end(), {listed.members[i], listed.members[i + 1]});
  }
  resources.Set("/XObject", std::move(used));
}

PdfCatalog PdfCopier::CopyCatalog(bool are_alone) {
  const bool is_whole = are_alone && is_faithful_ && copied_pages_.size() == from_->pages().size();
  PdfCatalog copy;
  std::set<int64_t> seen;
  copy.bookmarks = BookmarksUnder(from_->Resolved(catalog_["/Outlines"]), is_whole, 0, seen);
  PdfValue entries = is_whole ? catalog_ : PdfValue();
  for (const char* key : {"/Type", "/Pages", "/Outlines", "/Perms", "/DSS"}) entries.Set(key, {});

  // Those of several files are joined, so their lists are taken in.
  const auto taken_in = [&](const PdfValue& value, std::initializer_list<const char*> lists) {
    PdfValue dictionary = from_->Resolved(value);
    for (const char* key : lists) {
      if (!dictionary[key].is_null()) dictionary.Set(key, from_->Resolved(dictionary[key]));
    }
    return dictionary;
  };
  if (PdfValue layers = taken_in(catalog_["/OCProperties"], {"/OCGs"}); !layers.is_null()) {
    layers.Set("/D", taken_in(layers["/D"], {"/ON", "/OFF", "/Order", "/AS"}));
    entries.Set("/OCProperties", std::move(layers));
  }
  if (PdfValue form = taken_in(catalog_["/AcroForm"], {"/Fields"}); !form.is_null()) {
    std::vector<PdfValue> fields = form["/Fields"].members;
    std::erase_if(fields, [&](const PdfValue& field) {
      return !is_whole && !numbers_.contains(field.number());
    });
    form.Set("/Fields", PdfValue::Array(std::move(fields)));
    form.Set("/SigFlags", {});
    for (const char* key : {"/XFA", "/CO"}) {
      if (!is_whole) form.Set(key, {});
    }
    entries.Set("/AcroForm", std::move(form));
  }
  copy.entries = Renumbered(std::move(entries));
  if (are_alone) copy.information = Renumbered(from_->trailer()["/Info"]);
  CopyWaiting();
  return copy;
}

std::vector<Bookmark> PdfCopier::BookmarksUnder(const PdfValue& parent, bool are_all_kept,
                                                int depth, std::set<int64_t>& seen) {
  std::vector<Bookmark> bookmarks;
  for (PdfValue next = parent["/First"];
       !next.is_null() && depth < kDeepestTree && seen.insert(next.number()).second;) {
    PdfValue item = from_->Resolved(next);
    next = item["/Next"];
    Bookmark bookmark{.is_open = item["/Count"].number() > 0,
                      .children = BookmarksUnder(item, are_all_kept, depth + 1, seen)};
    const PdfValue target = from_->Resolved(
        Explicit(item["/Dest"].is_null() ? from_->Resolved(item["/A"])["/D"] : item["/Dest"]));
    const bool leads_on = are_all_kept || (!target.members.empty() &&
                                           copied_pages_.contains(target.members[0].number()));
    if (item["/Title"].is_null() || (!leads_on && bookmark.children.empty())) continue;
    for (const char* key : {"/Title", "/C", "/F"}) bookmark.entries.Set(key, item[key]);
    for (const char* key : {"/Dest", "/A"}) {
      if (leads_on) bookmark.entries.Set(key, item[key]);
    }
    bookmark.entries = Renumbered(std::move(bookmark.entries));
    bookmarks.push_back(std::move(bookmark));
  }
  return bookmarks;
}

void PdfCopier::AddDestinations(const PdfValue& node, int depth, std::set<int64_t>& seen) {
  if (depth > kDeepestTree ||
      (node.kind == PdfKind::kReference && !seen.insert(node.number()).second))
    return;
  const PdfValue own = from_->Resolved(node);
  const std::vector<PdfValue> named = from_->Resolved(own["/Names"]).members;
  for (size_t i = 0; i + 1 < named.size(); i += 2)
    destinations_[NameOfDestination(from_->Resolved(named[i]))] = named[i + 1];
  const PdfValue kids = from_->Resolved(own["/Kids"]);
  for (const PdfValue& kid : kids.members) AddDestinations(kid, depth + 1, seen);
}

PdfValue PdfCopier::Explicit(const PdfValue& destination) {
  const auto found = destinations_.find(NameOfDestination(from_->Resolved(destination)));
  if (found == destinations_.end()) return destination;
  const PdfValue meaning = from_->Resolved(found->second);
  PdfValue view = meaning.kind == PdfKind::kDictionary ? from_->Resolved(meaning["/D"]) : meaning;
  const auto is_plain = [](const PdfValue& one) { return one.members.empty(); };
  return view.kind == PdfKind::kArray && std::ranges::all_of(view.members, is_plain) ? view
                                                                                     : destination;
}

PdfValue PdfCopier::Renumbered(PdfValue value) {
  if (value.kind == PdfKind::kReference) {
    const auto [entry, is_new] = numbers_.try_emplace(value.number(), 0);
    if (is_new) {
      entry->second = to_.Reserve();
      waiting_.push_back(entry->first);
    }
    return NewReference(entry->second);
  }
  // Two files may give one name to different places.
  const char* key = value["/S"].is("/GoTo") ? "/D" : "/Dest";
  if (!value[key].is_null()) value.Set(key, Explicit(value[key]));
  for (PdfValue& member : value.members) member = Renumbered(std::move(member));
  return value;
}

void PdfCopier::CopyWaiting() {
  while (!waiting_.empty()) {
    const int64_t old = waiting_.back();
    waiting_.pop_back();
    PdfValue object = from_->Resolved({PdfKind::kReference, absl::StrCat(old)});
    if (!IsLeftBehind(object)) to_.Put(numbers_[old], Renumbered(std::move(object)).Written());
  }
}

}  // namespace skiff::document
