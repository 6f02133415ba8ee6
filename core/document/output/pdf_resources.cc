#include "core/document/output/pdf_resources.h"

#include <set>

namespace skiff::document {

PdfValue ResourcesUsedBy(std::span<const PdfValue> streams, const PdfResources& resources,
                         const PdfObjects& objects) {
  std::set<std::string> seen;
  std::array<std::vector<PdfValue>, PdfResources::kKinds.size()> used;
  // A form or a pattern may use the resources of what draws it.
  for (std::vector<PdfValue> waiting(streams.begin(), streams.end()); !waiting.empty();) {
    const PdfValue stream = objects.Resolved(waiting.back());
    waiting.pop_back();
    if (!stream.stream || stream["/Subtype"].is("/Image")) continue;
    for (const auto& [name, count] : NamesIn(objects.Unpack(stream, {}).bytes)) {
      if (!seen.insert(name).second) continue;
      for (size_t i = 0; i < used.size(); ++i) {
        const PdfResources::Entry* entry = resources.Find(i, name);
        if (entry == nullptr) continue;
        used[i].insert(used[i].end(), {entry->name, entry->value});
        waiting.push_back(entry->value);
      }
    }
  }
  PdfValue kept = resources.others;
  for (size_t i = 0; i < used.size(); ++i) {
    if (resources.lists[i] != nullptr)
      kept.Set(PdfResources::kKinds[i], {PdfValue::Kind::kDictionary, "", std::move(used[i])});
  }
  return kept;
}

}  // namespace skiff::document
