#ifndef SKIFF_CORE_RUNTIME_BLOCK_POOL_H_
#define SKIFF_CORE_RUNTIME_BLOCK_POOL_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "core/device/memory_budget.h"

namespace skiff {

// Lends memory for large values that pass between threads. An arena will not do, since it moves as
// it grows, and the heap would give such blocks back to the system after each use. There are never
// more blocks than have been on loan at once. Thread-safe; it must outlive its loans.
class BlockPool {
 public:
  // The heap is quicker for anything smaller.
  static constexpr int64_t kLeastBytes = 64 << 10;

  explicit BlockPool(MemoryBudget& budget) : budget_(budget) {}

  // The pool charges the budget for the whole block, once in each run.
  absl::StatusOr<std::shared_ptr<void>> Lend(int64_t bytes);

  // For the end of a run. Frees the blocks that it did not use.
  void EndRun();

 private:
  struct Block {
    std::shared_ptr<void> memory;
    bool is_charged = false;
  };

  MemoryBudget& budget_;
  std::mutex mutex_;
  // By size.
  std::multimap<int64_t, Block> idle_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_BLOCK_POOL_H_
