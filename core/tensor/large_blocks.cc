#include "core/tensor/large_blocks.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

#include "core/base/arithmetic.h"
#include "core/base/holding.h"
#include "core/base/os.h"

namespace skiff {
namespace {

struct Block {
  void* pages;
  int64_t bytes;
};

class IdleBlocks {
 public:
  // Never destroyed, since tensors may be freed as the process ends.
  static IdleBlocks& Get() {
    static auto* const blocks = new IdleBlocks();
    return *blocks;
  }

  // The latest that fits without much waste.
  std::optional<Block> Take(int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto fit = std::ranges::find_if(
        blocks_, [&](Block block) { return block.bytes >= bytes && block.bytes <= bytes / 2 * 3; });
    if (fit == blocks_.end()) return std::nullopt;
    const Block block = *fit;
    blocks_.erase(fit);
    bytes_ -= block.bytes;
    return block;
  }

  void Put(Block block) {
    if (block.bytes > kMostIdleBlockBytes) return os::FreePages(block.pages, block.bytes);
    const std::scoped_lock lock(mutex_);
    FreeDownTo(kMostIdleBlockBytes - block.bytes);
    blocks_.insert(blocks_.begin(), block);
    bytes_ += block.bytes;
  }

  void Clear() {
    const std::scoped_lock lock(mutex_);
    FreeDownTo(0);
  }

 private:
  // With room for all, so that freeing a tensor cannot fail.
  IdleBlocks() { blocks_.reserve(kMostIdleBlockBytes / kLeastLargeBlock); }

  void FreeDownTo(int64_t bytes) {
    for (; bytes_ > bytes; blocks_.pop_back()) {
      os::FreePages(blocks_.back().pages, blocks_.back().bytes);
      bytes_ -= blocks_.back().bytes;
    }
  }

  std::mutex mutex_;
  // The latest first.
  std::vector<Block> blocks_;
  int64_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<void> AllocateLargeBlock(int64_t bytes) {
  bytes = RoundUp(bytes, os::PageBytes());
  std::optional<Block> block = IdleBlocks::Get().Take(bytes);
  if (!block) block = {os::ResizePages(nullptr, 0, bytes), bytes};
  if (block->pages == nullptr) return nullptr;
  return {block->pages, [block = *block, holding = Holding({.bytes = block->bytes})](void*) {
            IdleBlocks::Get().Put(block);
          }};
}

void ReleaseIdleHostMemory() {
  IdleBlocks::Get().Clear();
  os::TrimHeap();
}

}  // namespace skiff
