#include "core/document/output/pdf_copy.h"

#include "absl/cleanup/cleanup.h"
#include "core/document/output/pdf_resources.h"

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

// A view's base state would hide the layers of other files too.
PdfValue WithEachHiddenListed(PdfValue view, const PdfValue& layers) {
  if (!view["/BaseState"].is("/OFF")) return view;
  std::set<int64_t> shown;
  for (const PdfValue& layer : view["/ON"].members) shown.insert(layer.number());
  std::vector<PdfValue> hidden = layers.members;
  std::erase_if(hidden, [&](const PdfValue& layer) { return shown.contains(layer.number()); });
  view.Set("/OFF", PdfValue::Array(std::move(hidden)));
  view.Set("/BaseState", {});
  return view;
}

PdfValue WithSuffix(const PdfValue& text, std::string_view suffix) {
  std::string bytes = text.bytes();
  const bool is_utf16 = bytes.starts_with("\xFE\xFF");
  for (const char character : suffix) bytes.append(is_utf16 ? 1 : 0, '\0') += character;
  return PdfValue::String(bytes);
}

}  // namespace

PdfCopier::PdfCopier(const PdfObjects& from, PdfFile& to, FieldNames& field_names)
    : from_(from),
      to_(to),
      field_names_(field_names),
      catalog_(from_.Resolved(from_.trailer()["/Root"])) {
  const std::vector<PdfValue> named = from_.Resolved(catalog_["/Dests"]).members;
  for (size_t i = 0; i + 1 < named.size(); i += 2) destinations_[named[i].text] = named[i + 1];
  std::set<int64_t> seen;
  AddDestinations(from_.Resolved(catalog_["/Names"])["/Dests"], 0, seen);
}

int PdfCopier::CopyPage(int index, const Overlay& overlay) {
  absl::Cleanup undo = [this, kept = to_.kept_objects()] {
    waiting_.clear();
    std::erase_if(numbers_, [&](const auto& entry) { return entry.second > kept; });
    std::erase_if(parent_fields_, [&](const auto& entry) { return entry.first > kept; });
  };
  resources_.TurnPage();
  PdfValue page = PageWith(index, overlay);
  const int64_t old = from_.pages()[index].number();
  // A page may be asked for twice.
  if (!numbers_.contains(old)) numbers_[old] = to_.Reserve();
  const int number = copied_pages_.contains(old) ? to_.Reserve() : numbers_[old];
  to_.Put(number, Renumbered(std::move(page)).Written());
  CopyWaiting();
  std::move(undo).Cancel();
  is_in_order_ = is_in_order_ && index == std::ssize(copied_pages_);
  has_pictures_ = has_pictures_ || overlay.image != 0;
  copied_pages_.insert(old);
  return number;
}

PdfValue PdfCopier::PageWith(int index, const Overlay& overlay) {
  PdfValue page = from_.Page(index);
  PdfValue resources;
  std::vector<PdfValue> contents;
  if (overlay.image == 0) {
    contents = from_.ContentsOf(page);
    resources = ResourcesUsedBy(contents, resources_.Of(page["/Resources"]), from_);
  } else {
    PdfValue images;
    images.Set("/Scan", NewReference(overlay.image));
    resources.Set("/XObject", std::move(images));
  }
  PdfValue fonts = from_.Resolved(resources["/Font"]);
  // The page may have been through here before.
  std::string name = "/SkiffText";
  while (!fonts[name].is_null()) name += '_';
  fonts.Set(name, NewReference(overlay.font));
  resources.Set("/Font", std::move(fonts));
  // It comes first, since the page's own streams may leave the graphics state as they like.
  contents.insert(contents.begin(),
                  NewReference(to_.Add(PdfFile::DeflatedStream(overlay.contents(name)))));

  const int64_t degrees = from_.Resolved(page["/Rotate"]).number() % 360;
  page.Set("/Rotate", PdfValue::Word(absl::StrCat((degrees + 360 + overlay.rotation) % 360)));
  page.Set("/Type", PdfValue::Word("/Page"));
  page.Set("/Parent", NewReference(overlay.parent));
  page.Set("/Resources", std::move(resources));
  page.Set("/Contents", PdfValue::Array(std::move(contents)));
  return page;
}

PdfCatalog PdfCopier::CopyCatalog(bool are_alone) {
  const bool is_whole = are_alone && is_in_order_ && copied_pages_.size() == from_.pages().size();
  PdfCatalog copy;
  std::set<int64_t> seen;
  copy.bookmarks = BookmarksUnder(from_.Resolved(catalog_["/Outlines"]), is_whole, 0, seen);
  PdfValue entries = is_whole ? catalog_ : PdfValue();
  for (const char* key : {"/Type", "/Pages", "/Outlines", "/Perms", "/DSS"}) entries.Set(key, {});
  // Tags point into what the pages draw.
  const bool is_exact = is_whole && !has_pictures_;
  for (const char* key : {"/StructTreeRoot", "/MarkInfo"}) {
    if (!is_exact) entries.Set(key, {});
  }
  // A field may have widgets on other pages.
  const auto keep_reached = [&](PdfValue& owner, const char* key) {
    std::vector<PdfValue> fields = from_.Resolved(owner[key]).members;
    std::erase_if(
        fields, [&](const PdfValue& one) { return !is_exact && !numbers_.contains(one.number()); });
    owner.Set(key, PdfValue::Array(std::move(fields)));
  };

  // Those of several files are joined, so their lists are taken in.
  const auto taken_in = [&](const PdfValue& value, std::initializer_list<const char*> lists) {
    PdfValue dictionary = from_.Resolved(value);
    for (const char* key : lists) {
      if (!dictionary[key].is_null()) dictionary.Set(key, from_.Resolved(dictionary[key]));
    }
    return dictionary;
  };
  if (PdfValue layers = taken_in(catalog_["/OCProperties"], {"/OCGs"}); !layers.is_null()) {
    layers.Set("/D", WithEachHiddenListed(taken_in(layers["/D"], {"/ON", "/OFF", "/Order", "/AS"}),
                                          layers["/OCGs"]));
    entries.Set("/OCProperties", std::move(layers));
  }
  if (PdfValue form = from_.Resolved(catalog_["/AcroForm"]); !form.is_null()) {
    keep_reached(form, "/Fields");
    form.Set("/SigFlags", {});
    for (const char* key : {"/XFA", "/CO"}) {
      if (!is_exact) form.Set(key, {});
    }
    entries.Set("/AcroForm", std::move(form));
  }
  copy.entries = Renumbered(std::move(entries));
  if (are_alone) copy.information = Renumbered(from_.trailer()["/Info"]);
  for (CopyWaiting(); !parent_fields_.empty(); CopyWaiting()) {
    auto field = parent_fields_.extract(parent_fields_.begin());
    keep_reached(field.mapped(), "/Kids");
    to_.Put(field.key(), Renumbered(std::move(field.mapped())).Written());
  }
  field_names_.merge(own_field_names_);
  return copy;
}

std::vector<Bookmark> PdfCopier::BookmarksUnder(const PdfValue& parent, bool are_all_kept,
                                                int depth, std::set<int64_t>& seen) {
  std::vector<Bookmark> bookmarks;
  for (PdfValue next = parent["/First"];
       !next.is_null() && depth < kDeepestTree && seen.insert(next.number()).second;) {
    PdfValue item = from_.Resolved(next);
    next = item["/Next"];
    Bookmark bookmark{.is_open = item["/Count"].number() > 0,
                      .children = BookmarksUnder(item, are_all_kept, depth + 1, seen)};
    const PdfValue target = from_.Resolved(
        Explicit(item["/Dest"].is_null() ? from_.Resolved(item["/A"])["/D"] : item["/Dest"]));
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
  const PdfValue own = from_.Resolved(node);
  const std::vector<PdfValue> named = from_.Resolved(own["/Names"]).members;
  for (size_t i = 0; i + 1 < named.size(); i += 2)
    destinations_[NameOfDestination(from_.Resolved(named[i]))] = named[i + 1];
  const PdfValue kids = from_.Resolved(own["/Kids"]);
  for (const PdfValue& kid : kids.members) AddDestinations(kid, depth + 1, seen);
}

PdfValue PdfCopier::Explicit(const PdfValue& destination) {
  const PdfValue name = from_.Resolved(destination);
  const auto found = destinations_.find(NameOfDestination(name));
  if (name.kind != PdfKind::kWord || found == destinations_.end()) return destination;
  const PdfValue meaning = from_.Resolved(found->second);
  PdfValue view = meaning.kind == PdfKind::kDictionary ? from_.Resolved(meaning["/D"]) : meaning;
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
  // This names the same place by its tag, which leads to those of all the pages.
  if (value["/S"].is("/GoTo")) value.Set("/SD", {});
  for (PdfValue& member : value.members) member = Renumbered(std::move(member));
  return value;
}

void PdfCopier::CopyWaiting() {
  while (!waiting_.empty()) {
    const int64_t old = waiting_.back();
    waiting_.pop_back();
    PdfValue object = from_.Resolved({PdfKind::kReference, absl::StrCat(old)});
    if (IsLeftBehind(object)) continue;
    if (object.stream && !object["/Resources"].is_null())
      object.Set("/Resources",
                 ResourcesUsedBy({&object, 1}, resources_.Of(object["/Resources"]), from_));
    const bool has_kids = !object["/Kids"].is_null();
    if (object["/T"].is_string() && object["/Parent"].is_null() &&
        (has_kids || object["/Subtype"].is("/Widget")))
      object.Set("/T", FreeFieldName(object["/T"]));
    if (has_kids && (object["/T"].is_string() || !object["/Parent"].is_null())) {
      Renumbered(object["/Parent"]);
      parent_fields_[numbers_[old]] = std::move(object);
    } else {
      to_.Put(numbers_[old], Renumbered(std::move(object)).Written());
    }
  }
}

// Fields of one name would share one value.
PdfValue PdfCopier::FreeFieldName(const PdfValue& own) {
  PdfValue name = own;
  for (int copy = 2; field_names_.contains(name.bytes()); ++copy)
    name = WithSuffix(own, absl::StrCat("_", copy));
  own_field_names_.insert(name.bytes());
  return name;
}

}  // namespace skiff::document
