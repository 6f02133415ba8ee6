#include "core/base/os.h"

#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "tests/system/system.h"

namespace skiff::testing {
namespace {

#if defined(__linux__)
TEST(Os, ReadsCgroupQuotas) {
  EXPECT_EQ(os::CoresInQuota("150000 100000"), 2);
  EXPECT_EQ(os::CoresInQuota("10000 100000"), 1);
  EXPECT_EQ(os::CoresInQuota("max 100000"), std::nullopt);
  EXPECT_EQ(os::CoresInQuota("-1 100000"), std::nullopt);
}
#endif

TEST(Os, KnowsItsCoresAndMemory) {
  EXPECT_GE(os::UsableCores(), 1);
  EXPECT_GE(os::UsableMemoryBytes(), 64 << 20);
  EXPECT_TRUE(std::has_single_bit<uint64_t>(os::PageBytes()));
}

TEST(Os, FlushingSubnormalsEndsWithItsScope) {
  const volatile float tiny = std::numeric_limits<float>::min();
  volatile float half = 0;
  {
    const os::FlushSubnormals flush;
    half = tiny / 2;
  }
  EXPECT_EQ(half, 0);
  half = tiny / 2;
  EXPECT_GT(half, 0);
}

TEST(Os, PagesKeepTheirContentsAsTheyGrow) {
  constexpr size_t kStep = 64 << 10;
  constexpr size_t kSteps = 100;
  char* pages = nullptr;
  for (size_t i = 0; i < kSteps; ++i) {
    pages = static_cast<char*>(os::ResizePages(pages, i * kStep, (i + 1) * kStep));
    ASSERT_NE(pages, nullptr);
    std::memset(pages + i * kStep, static_cast<int>(i), kStep);
  }
  for (size_t i = 0; i < kSteps; ++i) ASSERT_EQ(pages[i * kStep + kStep - 1], i);
  os::FreePages(pages, kSteps * kStep);
}

TEST(Os, PagesAreFreedInAnyOrder) {
  const int64_t page = os::PageBytes();
  auto* pages = static_cast<char*>(os::ResizePages(nullptr, 0, 3 * page));
  std::memset(pages, 7, 3 * page);
  os::FreePages(pages, page);
  os::FreePages(pages + 2 * page, page);
  EXPECT_EQ(pages[page] + pages[2 * page - 1], 14);
  os::FreePages(pages + page, page);
}

TEST(Os, ABackgroundThreadHasADeepStackAndIsWaitedFor) {
  int64_t sum = 0;
  {
    os::BackgroundThread thread;
    thread.Start("deep", [&] {
      std::array<volatile char, os::BackgroundThread::kStackBytes / 2> deep;
      for (volatile char& byte : deep) byte = 1;
      for (const volatile char& byte : deep) sum += byte;
    });
    ASSERT_TRUE(thread.is_started());
  }
  EXPECT_EQ(sum, os::BackgroundThread::kStackBytes / 2);
}

}  // namespace
}  // namespace skiff::testing
