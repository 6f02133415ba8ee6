#include "core/runtime/block_pool.h"

#include <utility>

#include "core/tensor/dense_tensor.h"

namespace skiff {

absl::StatusOr<std::shared_ptr<void>> BlockPool::Lend(int64_t bytes) {
  Block block;
  std::unique_lock lock(mutex_);
  if (const auto fit = idle_.lower_bound(bytes); fit != idle_.end()) {
    bytes = fit->first;
    block = std::move(idle_.extract(fit).mapped());
  } else if (!idle_.empty()) {
    const auto outgrown = idle_.extract(std::prev(fit));
    if (outgrown.mapped().is_charged) budget_.Return(outgrown.key());
  }
  lock.unlock();
  if (!std::exchange(block.is_charged, true)) SKIFF_RETURN_IF_ERROR(budget_.Take(bytes));
  if (block.memory == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(block.memory, AllocateHostMemory(bytes));
  }
  return std::shared_ptr<void>(block.memory.get(), [this, bytes, block](void*) {
    const std::scoped_lock returning(mutex_);
    idle_.emplace(bytes, block);
  });
}

void BlockPool::EndRun() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(idle_, [](const auto& entry) { return !entry.second.is_charged; });
  for (auto& [bytes, block] : idle_) block.is_charged = false;
}

}  // namespace skiff
