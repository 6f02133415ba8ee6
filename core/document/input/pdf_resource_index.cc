#include "core/document/input/pdf_resource_index.h"

namespace skiff::document {

const PdfResources::Entry* PdfResources::Find(size_t kind, const std::string& name) const {
  if (lists[kind] == nullptr) return nullptr;
  const auto found = lists[kind]->find(name);
  return found != lists[kind]->end() ? &found->second : nullptr;
}

PdfResources PdfResourceIndex::Of(const PdfValue& resources) {
  const bool is_shared = resources.kind == PdfValue::Kind::kReference;
  if (is_shared && resources_.contains(resources.number())) return resources_[resources.number()];
  PdfResources own{{}, objects_.Required(resources)};
  for (size_t kind = 0; kind < own.lists.size(); ++kind) {
    own.lists[kind] = ListOf(own.others[PdfResources::kKinds[kind]]);
    own.others.Set(PdfResources::kKinds[kind], {});
  }
  return is_shared ? resources_[resources.number()] = own : own;
}

std::shared_ptr<const PdfResources::List> PdfResourceIndex::ListOf(const PdfValue& list) {
  const bool is_shared = list.kind == PdfValue::Kind::kReference;
  if (is_shared && lists_.contains(list.number())) return lists_[list.number()];
  const PdfValue written = objects_.Required(list);
  if (written.kind != PdfValue::Kind::kDictionary) return nullptr;
  const auto own = std::make_shared<PdfResources::List>();
  for (size_t i = 0; i < written.members.size(); i += 2)
    (*own)[Unescaped(written.members[i].text)] = {written.members[i], written.members[i + 1]};
  if (is_shared) lists_[list.number()] = own;
  return own;
}

}  // namespace skiff::document
