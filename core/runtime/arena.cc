#include "core/runtime/arena.h"

#include <algorithm>
#include <limits>

#include "core/base/arithmetic.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {

absl::StatusOr<int64_t> Arena::Allocate(int64_t bytes) {
  bytes = RoundUp(std::max<int64_t>(bytes, 1), kAlignment);
  auto before = blocks_.end();
  int64_t tightest = std::numeric_limits<int64_t>::max();
  int64_t end = 0;
  for (auto block = blocks_.begin(); block != blocks_.end(); ++block) {
    if (const int64_t gap = block->offset - end; gap >= bytes && gap < tightest) {
      tightest = gap;
      before = block;
    }
    end = block->offset + block->bytes;
  }
  const int64_t offset = before == blocks_.end() ? end : before->offset - tightest;
  if (offset + bytes > extent_) {
    SKIFF_RETURN_IF_ERROR(budget_.Take(offset + bytes - extent_));
    extent_ = offset + bytes;
    SKIFF_RETURN_IF_ERROR(pages_.Reserve(extent_));
  }
  blocks_.insert(before, {offset, bytes, 1});
  return offset;
}

void Arena::RemoveUser(int64_t block) {
  if (const auto found = Find(block); --found->users == 0) blocks_.erase(found);
}

void Arena::Clear() {
  blocks_.clear();
  extent_ = 0;
}

std::vector<Arena::Block>::iterator Arena::Find(int64_t offset) {
  return std::ranges::lower_bound(blocks_, offset, {}, &Block::offset);
}

}  // namespace skiff
