#ifndef SKIFF_CORE_BACKENDS_CUDA_BLOCK_CACHE_H_
#define SKIFF_CORE_BACKENDS_CUDA_BLOCK_CACHE_H_

#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "core/backends/cuda/stream.h"

namespace skiff {

// Memory on a GPU, which only kernels may read and write.
using GpuMemory = std::shared_ptr<void>;

// Keeps a card's memory for reuse, since getting and freeing it stalls the card. A block is handed
// out again as soon as its last reference goes. So either all its users are on one stream, or each
// waits for its own work before letting go. Thread-safe; it must outlive its blocks.
//
// The same requests, from the same idle blocks, get the same addresses. That lets graphs repeat.
class BlockCache final : public Card::Hoard {
 public:
  // Idle blocks are freed rather than let their bytes, or those of all blocks, pass these.
  struct Limits {
    int64_t idle = std::numeric_limits<int64_t>::max();
    int64_t total = std::numeric_limits<int64_t>::max();
  };

  // `stream` is that of all the users, or null. It must outlive the cache.
  BlockCache(Card& card, Stream* stream, Limits limits);
  ~BlockCache();

  absl::StatusOr<GpuMemory> Allocate(int64_t bytes);
  void FreeIdle() override;

 private:
  void GiveBack(int64_t bytes, void* block);
  // The caller holds the lock.
  void KeepWithin(Limits limits);

  Card& card_;
  Stream* const stream_;
  const Limits limits_;

  std::mutex mutex_;
  // Sizes and addresses.
  std::set<std::pair<int64_t, void*>> idle_;
  int64_t idle_bytes_ = 0;
  int64_t total_bytes_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_BLOCK_CACHE_H_
