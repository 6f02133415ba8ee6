#include "core/runtime/values.h"

#include <algorithm>
#include <utility>

namespace skiff {
namespace {

bool HasRoomOf(const TensorView& input, const TensorView& result) {
  return input.dtype() == result.dtype() && input.size() == result.size();
}

}  // namespace

absl::Status Values::Allocate(ValueId id, Slot& slot, const ValueList& overwritable) {
  if (lifetimes_.escapes[id] || !kPackTemporaries) {
    const bool is_for_another_thread = lifetimes_.escapes[id] && !plan_.lifetimes.escapes[id];
    if (is_for_another_thread && slot.view.byte_size() >= BlockPool::kLeastBytes) {
      SKIFF_ASSIGN_OR_RETURN(slot.owner, resources_.blocks->Lend(slot.view.byte_size()));
      slot.view.set_data(slot.owner.get());
      slot.memory = Slot::Memory::kPool;
      return absl::OkStatus();
    }
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor tensor,
                           DenseTensor::Allocate(slot.view.dtype(), slot.view.shape()));
    return Adopt(slot, tensor);
  }
  Arena& arena = resources_.arena;
  for (const ValueId dying : overwritable) {
    const Slot& input = slots_[dying];
    if (input.block != kAbsent && arena.HasOneUser(input.block) &&
        HasRoomOf(input.view, slot.view)) {
      slot.block = input.block;
      arena.AddUser(slot.block);
      return absl::OkStatus();
    }
  }
  SKIFF_ASSIGN_OR_RETURN(slot.block, arena.Allocate(slot.view.byte_size()));
  return absl::OkStatus();
}

absl::Status Values::AllocateOnDevice(Slot& slot, const ValueList& overwritable) const {
  const auto reused = std::ranges::find_if(overwritable, [&](ValueId dying) {
    const Slot& input = slots_[dying];
    return IsOnDevice(dying) && input.owner.use_count() == 1 && HasRoomOf(input.view, slot.view);
  });
  if (reused != overwritable.end()) {
    slot.owner = slots_[*reused].owner;
  } else {
    SKIFF_ASSIGN_OR_RETURN(slot.owner, resources_.queue->Allocate(slot.view.byte_size()));
  }
  slot.view.set_data(slot.owner.get());
  slot.memory = Slot::Memory::kDevice;
  return absl::OkStatus();
}

absl::Status Values::Adopt(Slot& slot, const DenseTensor& tensor) const {
  SKIFF_RETURN_IF_ERROR(resources_.host.budget().Take(tensor.byte_size()));
  slot.view.set_data(tensor.bytes());
  slot.owner = tensor.owner();
  slot.charge = tensor.byte_size();
  return absl::OkStatus();
}

Slot Values::Share(ValueId id) {
  if (const DenseTensor* constant = plan_.graph.constant(id)) return {*constant};
  return Share(slots_[id]);
}

Slot Values::Share(const Slot& slot) {
  if (slot.block != kAbsent) resources_.arena.AddUser(slot.block);
  return slot;
}

absl::StatusOr<Slot> Values::Upload(ValueId id) const {
  const TensorView view = View(id);
  Slot copy = {view};
  SKIFF_RETURN_IF_ERROR(AllocateOnDevice(copy, {}));
  resources_.queue->Upload(copy.owner.get(), view.bytes(), view.byte_size());
  return copy;
}

absl::StatusOr<Slot> Values::Download(ValueId id) const {
  const TensorView view = View(id);
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor tensor,
                         DenseTensor::Allocate(view.dtype(), view.shape()));
  Slot copy = {view};
  SKIFF_RETURN_IF_ERROR(Adopt(copy, tensor));
  resources_.queue->Download(tensor.bytes(), view.bytes(), view.byte_size());
  SKIFF_RETURN_IF_ERROR(resources_.queue->Wait());
  return copy;
}

absl::StatusOr<Slot> Values::Export(ValueId id) {
  if (slots_[id].block == kAbsent) return std::exchange(slots_[id], {});
  // Only the results of a branch or a loop get here: the lifetimes keep the rest out of the arena.
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor copy, DenseTensor::CopyOf(View(id)));
  Release(slots_[id]);
  Slot slot = {copy};
  SKIFF_RETURN_IF_ERROR(Adopt(slot, copy));
  return slot;
}

void Values::Release(Slot& slot) {
  if (slot.block != kAbsent) resources_.arena.RemoveUser(std::exchange(slot.block, kAbsent));
  if (slot.owner.use_count() == 1) resources_.host.budget().Return(slot.charge);
  slot.owner = nullptr;
  slot.charge = 0;
  slot.memory = Slot::Memory::kHost;
}

void Values::ReleaseAll() {
  for (Slot& slot : slots_) Release(slot);
}

}  // namespace skiff
