#include "core/document/output/pdf_resources.h"

#include <map>
#include <set>

namespace skiff::document {
namespace {

// "/A#42" is "/AB".
std::string Unescaped(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_escape = name[i] == '#' && i + 2 < name.size();
    plain += is_escape ? PdfValue::Word(std::string(name.substr(i + 1, 2))).bytes()
                       : std::string(1, name[i]);
    if (is_escape) i += 2;
  }
  return plain;
}

// And whatever else looks like one, within a string or an image.
std::set<std::string> NamesIn(std::string_view contents) {
  std::set<std::string> names;
  for (size_t at = contents.find('/'); at != std::string_view::npos;
       at = contents.find('/', at + 1))
    names.insert(
        Unescaped(contents.substr(at, contents.find_first_of(kPdfDelimiters, at + 1) - at)));
  return names;
}

}  // namespace

PdfValue ResourcesUsedBy(std::span<const PdfValue> streams, const PdfValue& resources,
                         PdfObjects& objects) {
  struct Entry {
    const char* kind;
    PdfValue name;
    PdfValue value;
  };
  PdfValue all = objects.Resolved(resources);
  std::multimap<std::string, Entry> unused;
  std::map<std::string_view, PdfValue> used;
  for (const char* kind : {"/XObject", "/Pattern", "/Shading", "/Font"}) {
    PdfValue list = objects.Resolved(all[kind]);
    if (list.kind != PdfValue::Kind::kDictionary) continue;
    used[kind] = {PdfValue::Kind::kDictionary, ""};
    for (size_t i = 0; i < list.members.size(); i += 2) {
      unused.emplace(Unescaped(list.members[i].text),
                     Entry{kind, list.members[i], std::move(list.members[i + 1])});
    }
  }

  // A form or a pattern may use the resources of what draws it.
  for (std::vector<PdfValue> waiting(streams.begin(), streams.end()); !waiting.empty();) {
    const PdfValue stream = objects.Resolved(waiting.back());
    waiting.pop_back();
    if (!stream.stream || stream["/Subtype"].is("/Image")) continue;
    const std::optional<std::string> contents = objects.Decoded(stream);
    if (!contents) return all;
    for (const std::string& name : NamesIn(*contents)) {
      while (const auto node = unused.extract(name)) {
        const Entry& entry = node.mapped();
        std::vector<PdfValue>& members = used[entry.kind].members;
        members.insert(members.end(), {entry.name, entry.value});
        waiting.push_back(entry.value);
      }
    }
  }
  for (auto& [kind, list] : used) all.Set(kind, std::move(list));
  return all;
}

}  // namespace skiff::document
