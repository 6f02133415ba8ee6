#include <atomic>
#include <thread>

#include "core/device/cpu_context.h"
#include "core/device/processor.h"
#include "core/runtime/arena.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

TEST(ThreadPoolConcurrency, CallersShareItAndEachIndexRunsOnce) {
  ThreadPool pool(4);
  std::vector<std::jthread> callers(6);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int64_t count = 0; count < 300; ++count) {
        std::vector<int> visits(count);
        std::array<std::atomic<bool>, 3> busy{};
        pool.Run(count, 3, [&](int64_t index, int thread) {
          EXPECT_FALSE(busy.at(thread).exchange(true));
          ++visits[index];
          busy.at(thread) = false;
        });
        EXPECT_EQ(std::ranges::count(visits, 1), count);
      }
    });
  }
}

TEST(ThreadPoolConcurrency, SleepingWorkersWake) {
  ThreadPool pool(2);
  for (int round = 0; round < 3; ++round) {
    std::atomic<int> arrived = 0;
    // Neither task ends until both have begun.
    pool.Run(2, 2, [&](int64_t, int) {
      for (++arrived; arrived < 2;) std::this_thread::yield();
    });
    EXPECT_EQ(arrived, 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST(ThreadPoolConcurrency, ExceptionsReachTheCaller) {
  ThreadPool pool(3);
  const auto task = [](int64_t index, int) {
    if (index == 77) throw std::bad_alloc();
  };
  EXPECT_THROW(pool.Run(100, 3, task), std::bad_alloc);
  EXPECT_NO_THROW(pool.Run(50, 3, task));
}

TEST(CpuContext, ScratchCountsAgainstTheBudgetUntilTheKernelEnds) {
  MemoryBudget budget(1024);
  CpuContext context(SharedThreadPool(), 1, budget);
  for (int kernel = 0; kernel < 3; ++kernel) {
    const float* first = context.Scratch<float>(128).value();
    const float* second = context.Scratch<float>(128).value();
    EXPECT_TRUE(std::less()(first + 127, second) || std::less()(second + 127, first));
    EXPECT_TRUE(absl::IsResourceExhausted(context.Scratch<float>(1).status()));
    context.EndKernel();
  }
}

TEST(Arena, ReusesTheTightestGap) {
  MemoryBudget budget(1 << 20);
  Arena arena(budget);
  Dims blocks;
  for (const int64_t bytes : {1024, 64, 256, 64}) blocks.push_back(arena.Allocate(bytes).value());
  arena.RemoveUser(blocks[0]);
  arena.AddUser(blocks[2]);
  arena.RemoveUser(blocks[2]);
  EXPECT_TRUE(arena.HasOneUser(blocks[2]));
  arena.RemoveUser(blocks[2]);
  EXPECT_EQ(arena.Allocate(200).value(), blocks[2]);
  EXPECT_EQ(arena.Allocate(1000).value(), blocks[0]);
  EXPECT_EQ(arena.extent(), 1024 + 64 + 256 + 64);
}

TEST(Arena, KeepsContentsWhenItGrows) {
  MemoryBudget budget(64 << 20);
  Arena arena(budget);
  const int64_t block = arena.Allocate(1).value();
  *arena.address(block) = std::byte{42};
  ASSERT_TRUE(arena.Allocate(32 << 20).ok());
  EXPECT_EQ(*arena.address(block), std::byte{42});
  EXPECT_TRUE(absl::IsResourceExhausted(arena.Allocate(32 << 20).status()));
}

}  // namespace
}  // namespace skiff::testing
