#include "core/tensor/loading_heap.h"

#include <cstring>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

constexpr int64_t kMegabyte = 1 << 20;

TEST(LoadingHeap, ServesOnlyLargeBlocksAndOnlyWhileItLives) {
  {
    const LoadingHeap heap;
    EXPECT_EQ(LoadingHeap::TryAllocate(100), nullptr);
    EXPECT_NE(LoadingHeap::TryAllocate(kMegabyte), nullptr);
  }
  EXPECT_EQ(LoadingHeap::TryAllocate(kMegabyte), nullptr);
}

TEST(LoadingHeap, NeighboursThatAreFreedMakeOneHole) {
  const LoadingHeap heap;
  std::vector<std::shared_ptr<void>> blocks(4);
  for (auto& block : blocks) block = LoadingHeap::TryAllocate(kMegabyte);
  const void* first = blocks[0].get();
  for (const int i : {0, 2, 1}) blocks[i] = nullptr;
  EXPECT_NE(LoadingHeap::TryAllocate(4 * kMegabyte).get(), first);
  EXPECT_EQ(LoadingHeap::TryAllocate(3 * kMegabyte).get(), first);
}

TEST(LoadingHeap, BlocksOutliveItAndEachOther) {
  const std::vector<int64_t> sizes = {kMegabyte + 1, 40 * kMegabyte, kMegabyte - 1, 30 * kMegabyte};
  std::vector<std::shared_ptr<void>> blocks;
  {
    const LoadingHeap heap;
    for (const int64_t size : sizes) {
      const std::shared_ptr<void> passing = LoadingHeap::TryAllocate(kMegabyte);
      blocks.push_back(LoadingHeap::TryAllocate(size));
      std::memset(blocks.back().get(), static_cast<int>(blocks.size()), size);
    }
  }
  for (size_t i = 0; i < sizes.size(); blocks[i++] = nullptr) {
    const auto* bytes = static_cast<const char*>(blocks[i].get());
    EXPECT_EQ(bytes[0], i + 1);
    EXPECT_EQ(bytes[sizes[i] - 1], i + 1);
  }
}

}  // namespace
}  // namespace skiff::testing
