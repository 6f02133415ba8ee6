#ifndef SKIFF_CORE_RUNTIME_ARENA_H_
#define SKIFF_CORE_RUNTIME_ARENA_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/device/memory_budget.h"
#include "core/device/pages.h"

namespace skiff {

// Holds a run's intermediate tensors in one region, reusing the space of those that are dead.
// The region keeps the largest size that it ever needed. It may move as it grows, so a block is
// known by its offset.
class Arena {
 public:
  explicit Arena(MemoryBudget& budget) : budget_(budget) {}

  // A block with one user, in the tightest gap that fits. Invalidates addresses.
  absl::StatusOr<int64_t> Allocate(int64_t bytes);
  std::byte* address(int64_t block) const { return pages_.data() + block; }

  void AddUser(int64_t block) { ++Find(block)->users; }
  // The last user's leaving frees the block.
  void RemoveUser(int64_t block);
  bool HasOneUser(int64_t block) { return Find(block)->users == 1; }

  // Frees every block, for a run with a fresh budget.
  void Clear();

  // The end of the highest block since the last Clear.
  int64_t extent() const { return extent_; }

 private:
  struct Block {
    int64_t offset;
    int64_t bytes;
    int users;
  };

  std::vector<Block>::iterator Find(int64_t offset);

  MemoryBudget& budget_;
  Pages pages_;
  // The blocks that are live, by offset.
  std::vector<Block> blocks_;
  int64_t extent_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_ARENA_H_
