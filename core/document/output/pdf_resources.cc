#include "core/document/output/pdf_resources.h"

#include <map>

namespace skiff::document {

PdfValue ResourcesUsedBy(std::span<const PdfValue> streams, const PdfValue& resources,
                         const PdfObjects& objects) {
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
    for (const auto& [name, count] : NamesIn(objects.Unpack(stream, {}).bytes)) {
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
