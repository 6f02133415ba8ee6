#include "core/tensor/loading_heap.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/arithmetic.h"
#include "core/base/holding.h"
#include "core/base/os.h"

namespace skiff {
namespace {

thread_local LoadingHeap* current = nullptr;

}  // namespace

// The mapped pages that no block has.
class LoadingHeap::Holes {
 public:
  // From the lowest hole that fits. Null if the system refuses.
  std::byte* Take(int64_t bytes) {
    const std::lock_guard lock(mutex_);
    for (auto hole = holes_.begin(); hole != holes_.end(); ++hole) {
      if (hole->second >= bytes) return Cut(hole, bytes);
    }
    if (fresh_bytes_ < bytes) {
      constexpr int64_t kRegionBytes = 32 << 20;
      const int64_t size = RoundUp(bytes, kRegionBytes);
      void* region = os::ResizePages(nullptr, 0, size);
      if (region == nullptr) return nullptr;
      if (fresh_bytes_ > 0) os::FreePages(fresh_, fresh_bytes_);
      fresh_ = static_cast<std::byte*>(region);
      fresh_bytes_ = size;
    }
    fresh_bytes_ -= bytes;
    return std::exchange(fresh_, fresh_ + bytes);
  }

  void Return(std::byte* block, int64_t bytes) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) return os::FreePages(block, bytes);
    if (auto after = holes_.extract(block + bytes)) bytes += after.mapped();
    if (auto before = holes_.lower_bound(block); before != holes_.begin()) {
      if (--before; before->first + before->second == block) {
        before->second += bytes;
        return;
      }
    }
    holes_.emplace(block, bytes);
  }

  void Close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    for (const auto& [hole, bytes] : std::exchange(holes_, {})) os::FreePages(hole, bytes);
    if (fresh_bytes_ > 0) os::FreePages(fresh_, fresh_bytes_);
  }

 private:
  using Map = std::map<std::byte*, int64_t>;

  std::byte* Cut(Map::iterator hole, int64_t bytes) {
    auto rest = holes_.extract(hole);
    std::byte* block = std::exchange(rest.key(), rest.key() + bytes);
    rest.mapped() -= bytes;
    if (rest.mapped() > 0) holes_.insert(std::move(rest));
    return block;
  }

  std::mutex mutex_;
  Map holes_;
  // Pages that have not been touched, and so are used last.
  std::byte* fresh_ = nullptr;
  int64_t fresh_bytes_ = 0;
  bool is_closed_ = false;
};

LoadingHeap::LoadingHeap()
    : holes_(std::make_shared<Holes>()), outer_(std::exchange(current, this)) {}

LoadingHeap::~LoadingHeap() {
  current = outer_;
  holes_->Close();
}

std::shared_ptr<void> LoadingHeap::TryAllocate(int64_t bytes) {
  // Blocks are whole pages, so that each can be unmapped by itself.
  if (current == nullptr || bytes < 8 * os::PageBytes()) return nullptr;
  bytes = RoundUp(bytes, os::PageBytes());
  std::byte* block = current->holes_->Take(bytes);
  if (block == nullptr) return nullptr;
  return {block, [holes = current->holes_, bytes, holding = Holding({.bytes = bytes})](
                     std::byte* used) { holes->Return(used, bytes); }};
}

}  // namespace skiff
