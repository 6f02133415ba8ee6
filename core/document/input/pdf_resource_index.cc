#include "core/document/input/pdf_resource_index.h"

#include <utility>

namespace skiff::document {
namespace {

// What a reference refers to is made only if neither map has it.
template <class T>
T Remembered(const PdfValue& value, std::map<int64_t, T>& recent, std::map<int64_t, T>& earlier,
             const auto& make) {
  if (value.kind != PdfValue::Kind::kReference) return make();
  recent.insert(earlier.extract(value.number()));
  const auto known = recent.find(value.number());
  return known != recent.end() ? known->second
                               : recent.emplace(value.number(), make()).first->second;
}

}  // namespace

const PdfResources::Entry* PdfResources::Find(size_t kind, const std::string& name) const {
  if (lists[kind] == nullptr) return nullptr;
  const auto found = lists[kind]->find(name);
  return found != lists[kind]->end() ? &found->second : nullptr;
}

PdfResources PdfResourceIndex::Of(const PdfValue& resources) {
  const std::lock_guard lock(mutex_);
  return Remembered(resources, recent_.resources, earlier_.resources, [&] {
    PdfResources own{{}, objects_.Required(resources)};
    for (size_t kind = 0; kind < own.lists.size(); ++kind) {
      const PdfValue& list = own.others[PdfResources::kKinds[kind]];
      own.lists[kind] =
          Remembered(list, recent_.lists, earlier_.lists, [&] { return ListOf(list); });
      own.others.Set(PdfResources::kKinds[kind], {});
    }
    return own;
  });
}

void PdfResourceIndex::TurnPage() {
  const std::lock_guard lock(mutex_);
  // Pages that are read at once may all turn before any of them asks.
  if (!recent_.resources.empty() || !recent_.lists.empty()) earlier_ = std::exchange(recent_, {});
}

std::shared_ptr<const PdfResources::List> PdfResourceIndex::ListOf(const PdfValue& list) const {
  const PdfValue written = objects_.Required(list);
  if (written.kind != PdfValue::Kind::kDictionary) return nullptr;
  const auto own = std::make_shared<PdfResources::List>();
  for (size_t i = 0; i < written.members.size(); i += 2)
    (*own)[Unescaped(written.members[i].text)] = {written.members[i], written.members[i + 1]};
  return own;
}

}  // namespace skiff::document
