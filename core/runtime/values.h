#ifndef SKIFF_CORE_RUNTIME_VALUES_H_
#define SKIFF_CORE_RUNTIME_VALUES_H_

#include <memory>
#include <vector>

#include "core/compile/plan.h"
#include "core/device/cpu_context.h"
#include "core/runtime/arena.h"
#include "core/runtime/block_pool.h"

namespace skiff {

// What one thread of a run computes with, and takes memory from.
struct RunResources {
  CpuContext& host;
  Arena& arena;
  // Null unless the plan was compiled for a device.
  DeviceQueue* queue = nullptr;
  // Null unless values pass between threads.
  BlockPool* blocks = nullptr;
};

// Holds one value. With neither a block nor an owner, it borrows an input or a constant.
struct Slot {
  enum class Memory {
    kHost,
    // `owner` is a block of a BlockPool, which charges for it and wants it back.
    kPool,
    kDevice,
  };

  // The address in it is stale if the value is in the arena.
  TensorView view;
  // The value's block in the arena, if it has one.
  int64_t block = kAbsent;
  std::shared_ptr<void> owner = nullptr;
  // What the host's budget was charged for `owner`.
  int64_t charge = 0;
  Memory memory = Memory::kHost;
};

// The values of one run of a plan, and the memory under them. A slot that is filled or shared here
// must be released here, or by another Values with the same resources.
class Values {
 public:
  // `lifetimes` are the plan's own, unless more values must outlive the arena.
  Values(const Plan& plan, const Lifetimes& lifetimes, RunResources resources)
      : plan_(plan),
        lifetimes_(lifetimes),
        resources_(resources),
        slots_(plan.graph.values.size()) {}

  const Lifetimes& lifetimes() const { return lifetimes_; }
  const RunResources& resources() const { return resources_; }

  // A constant's slot stays empty.
  Slot& operator[](ValueId id) { return slots_[id]; }
  Slot& input(size_t position) { return slots_[plan_.graph.inputs[position].value]; }
  bool IsOnDevice(ValueId id) const { return slots_[id].memory == Slot::Memory::kDevice; }

  // Valid until the arena next allocates.
  TensorView View(ValueId id) const {
    const DenseTensor* constant = plan_.graph.constant(id);
    return constant != nullptr ? TensorView(*constant) : View(slots_[id]);
  }
  TensorView View(const Slot& slot) const {
    TensorView view = slot.view;
    if (slot.block != kAbsent) view.set_data(resources_.arena.address(slot.block));
    return view;
  }

  // These give memory to `slot`, which has the dtype and shape of value `id`. That may be the
  // memory of one of `overwritable`.
  absl::Status Allocate(ValueId id, Slot& slot, const ValueList& overwritable);
  absl::Status AllocateOnDevice(Slot& slot, const ValueList& overwritable) const;
  // Makes `slot` own the elements of a tensor, and charges the run for them.
  absl::Status Adopt(Slot& slot, const DenseTensor& tensor) const;

  // Another reference to a value's memory.
  Slot Share(ValueId id);
  Slot Share(const Slot& slot);
  // Copies of a value that is on the other side. The second waits for the device.
  absl::StatusOr<Slot> Upload(ValueId id) const;
  absl::StatusOr<Slot> Download(ValueId id) const;
  // Takes a value out of its slot, and out of the arena.
  absl::StatusOr<Slot> Export(ValueId id);

  void Release(Slot& slot);
  void ReleaseAll();

 private:
  const Plan& plan_;
  const Lifetimes& lifetimes_;
  RunResources resources_;
  // By ValueId.
  std::vector<Slot> slots_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_VALUES_H_
