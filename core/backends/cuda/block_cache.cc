#include "core/backends/cuda/block_cache.h"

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

BlockCache::BlockCache(Card& card, Stream* stream, Limits limits)
    : card_(card), stream_(stream), limits_(limits) {
  card_.Add(*this);
}

BlockCache::~BlockCache() {
  card_.Remove(*this);
  FreeIdle();
}

absl::StatusOr<GpuMemory> BlockCache::Allocate(int64_t bytes) {
  const auto lend = [this](int64_t size, void* block) {
    return GpuMemory(block, [this, size](void* used) { GiveBack(size, used); });
  };
  const int64_t size = BlockSize(bytes);
  std::unique_lock lock(mutex_);
  if (const auto fit = idle_.lower_bound({size, nullptr});
      fit != idle_.end() && fit->first / kMostSlack <= size) {
    const auto [found, block] = idle_.extract(fit).value();
    idle_bytes_ -= found;
    lock.unlock();
    return lend(found, block);
  }
  KeepWithin({.total = limits_.total - size});
  lock.unlock();

  SKIFF_ASSIGN_OR_RETURN(void* block, card_.Allocate(MemoryKind::kDevice, size));
  lock.lock();
  total_bytes_ += size;
  lock.unlock();
  return lend(size, block);
}

void BlockCache::FreeIdle() {
  const std::scoped_lock lock(mutex_);
  KeepWithin({.idle = 0});
}

void BlockCache::GiveBack(int64_t bytes, void* block) {
  const std::scoped_lock lock(mutex_);
  idle_.emplace(bytes, block);
  idle_bytes_ += bytes;
  KeepWithin(limits_);
}

void BlockCache::KeepWithin(Limits limits) {
  while ((idle_bytes_ > limits.idle || total_bytes_ > limits.total) && !idle_.empty()) {
    if (stream_ != nullptr) stream_->Drain();
    const auto [size, block] = idle_.extract(std::prev(idle_.end())).value();
    card_.Free(MemoryKind::kDevice, block, size);
    idle_bytes_ -= size;
    total_bytes_ -= size;
  }
}

}  // namespace skiff
