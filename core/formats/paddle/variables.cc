#include "core/formats/paddle/variables.h"

#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {

bool Variables::Has(const std::string& name) const {
  const std::string storage = StorageOf(name);
  const auto found = states_.find(storage);
  if (found != states_.end()) return found->second.value != kAbsent;
  return outer_ != nullptr && outer_->Has(storage);
}

absl::StatusOr<ValueId> Variables::Read(const std::string& name) {
  const std::string storage = StorageOf(name);
  if (const auto found = states_.find(storage); found != states_.end()) {
    if (found->second.value != kAbsent) return found->second.value;
    return Unimplemented(Quoted(name), " is an output that only training uses; it is not computed");
  }
  if (outer_ == nullptr) return DataLoss(Quoted(name), " is read before it is written");
  SKIFF_ASSIGN_OR_RETURN(const ValueId outer, outer_->Read(storage));
  const ValueId inner = graph_.AddValue(outer_->graph_.values[outer].dtype, kUnknownRank);
  captures_.push_back({storage, outer, inner});
  return states_[storage].value = inner;
}

absl::StatusOr<ValueList> Variables::Read(const Strings& names) {
  ValueList ids;
  for (const std::string& name : names) {
    SKIFF_ASSIGN_OR_RETURN(ids.emplace_back(), Read(name));
  }
  return ids;
}

void Variables::Write(const std::string& name, ValueId id) {
  const std::string storage = StorageOf(name);
  if (!std::exchange(states_[storage], {id, true}).is_written) written_.push_back(storage);
  if (declared_ == nullptr || graph_.values[id].declared_shape) return;
  if (const Declaration* declaration = FindDeclaration(*declared_, name)) {
    graph_.values[id].declared_shape = declaration->shape;
  }
}

void Variables::Alias(const std::string& name, const std::string& other) {
  std::string storage = StorageOf(other);
  aliases_[name] = std::move(storage);
}

void Variables::MarkNotComputed(const std::string& name) {
  if (!Has(name)) states_.try_emplace(StorageOf(name));
}

ValueList Variables::LodOf(ValueId id) const {
  const auto found = lods_.find(id);
  return found == lods_.end() ? ValueList() : found->second;
}

void Variables::SetLod(ValueId id, const ValueList& offsets) {
  if (!offsets.empty()) lods_[id] = offsets;
}

std::string Variables::StorageOf(const std::string& name) const {
  if (const auto alias = aliases_.find(name); alias != aliases_.end()) return alias->second;
  return outer_ != nullptr ? outer_->StorageOf(name) : name;
}

}  // namespace skiff
