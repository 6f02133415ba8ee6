#include "core/device/block_cache.h"

#include <algorithm>
#include <bit>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

// Four sizes to each power of two, so that a slightly larger tensor finds a block waiting.
int64_t BlockSize(int64_t bytes) {
  const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)));
  return RoundUp(std::max<int64_t>(bytes, 1), std::max<int64_t>(power / 4, 512));
}

// A block may serve a request this many times smaller.
constexpr int64_t kMostSlack = 16;

}  // namespace

absl::StatusOr<GpuMemory> BlockCache::Allocate(int64_t bytes) {
  int64_t size = BlockSize(bytes);
  void* block = nullptr;
  std::unique_lock lock(mutex_);
  if (const auto fit = idle_.lower_bound(size);
      fit != idle_.end() && fit->first <= kMostSlack * size) {
    std::tie(size, block) = *fit;
    idle_.erase(fit);
    idle_bytes_ -= size;
  } else {
    FreeIdle({.total = limits_.total - size});
    if (driver_.Allocate(card_, MemoryKind::kDevice, size, block) != nullptr) {
      FreeIdle({.idle = 0});
      if (const char* failure = driver_.Allocate(card_, MemoryKind::kDevice, size, block)) {
        return ResourceExhausted("the GPU cannot give ", size, " bytes: ", failure);
      }
    }
    total_bytes_ += size;
  }
  lock.unlock();
  return GpuMemory(block, [this, size](void* used) { GiveBack(size, used); });
}

void BlockCache::GiveBack(int64_t bytes, void* block) {
  const std::scoped_lock lock(mutex_);
  idle_.emplace(bytes, block);
  idle_bytes_ += bytes;
  FreeIdle(limits_);
}

void BlockCache::FreeIdle(Limits limits) {
  while ((idle_bytes_ > limits.idle || total_bytes_ > limits.total) && !idle_.empty()) {
    const auto largest = idle_.extract(std::prev(idle_.end()));
    driver_.Free(card_, MemoryKind::kDevice, largest.mapped());
    idle_bytes_ -= largest.key();
    total_bytes_ -= largest.key();
  }
}

}  // namespace skiff
