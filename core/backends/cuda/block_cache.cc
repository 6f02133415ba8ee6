#include "core/backends/cuda/block_cache.h"

#include <algorithm>
#include <bit>
#include <set>

#include "core/base/arithmetic.h"
#include "core/base/holding.h"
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

struct AllCaches {
  static AllCaches& Get() {
    static auto* const all = new AllCaches();
    return *all;
  }

  // This lock is taken before any cache's own.
  std::mutex mutex;
  std::set<BlockCache*> caches;
};

}  // namespace

BlockCache::BlockCache(GpuDriver& driver, int card, Limits limits)
    : driver_(driver), card_(card), limits_(limits) {
  const std::scoped_lock lock(AllCaches::Get().mutex);
  AllCaches::Get().caches.insert(this);
}

BlockCache::~BlockCache() {
  const std::scoped_lock lock(AllCaches::Get().mutex);
  AllCaches::Get().caches.erase(this);
  FreeIdle({.idle = 0});
}

absl::StatusOr<GpuMemory> BlockCache::Allocate(int64_t bytes) {
  const auto lend = [this](int64_t size, void* block) {
    return GpuMemory(block, [this, size](void* used) { GiveBack(size, used); });
  };
  const int64_t size = BlockSize(bytes);
  std::unique_lock lock(mutex_);
  if (const auto fit = idle_.lower_bound(size);
      fit != idle_.end() && fit->first <= kMostSlack * size) {
    const auto found = idle_.extract(fit);
    idle_bytes_ -= found.key();
    lock.unlock();
    return lend(found.key(), found.mapped());
  }
  FreeIdle({.total = limits_.total - size});
  lock.unlock();

  void* block = nullptr;
  if (driver_.Allocate(card_, MemoryKind::kDevice, size, block) != nullptr) {
    FreeAllIdle();
    if (const char* failure = driver_.Allocate(card_, MemoryKind::kDevice, size, block)) {
      return ResourceExhausted("the GPU cannot give ", size, " bytes: ", failure);
    }
  }
  ChangeResourcesHeld({.bytes = size});
  lock.lock();
  total_bytes_ += size;
  lock.unlock();
  return lend(size, block);
}

void BlockCache::FreeAllIdle() {
  const std::scoped_lock all(AllCaches::Get().mutex);
  for (BlockCache* cache : AllCaches::Get().caches) {
    const std::scoped_lock lock(cache->mutex_);
    cache->FreeIdle({.idle = 0});
  }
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
    ChangeResourcesHeld({.bytes = -largest.key()});
  }
}

}  // namespace skiff
