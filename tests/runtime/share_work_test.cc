#include "core/device/share_work.h"

#include <stdexcept>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

TEST(ShareWork, DoesEachJobOnceAndMayRunModelsInThem) {
  const Tensor x = Random({96, 96});
  const Tensor wanted = ops::Matmul(x, x);
  for (const int count : {0, 1, 2, 37}) {
    std::vector<int> done(count);
    ShareWork(count, 0,
              [&](int64_t job) { done[job] += IsSame(ops::Matmul(x, x), wanted) ? 1 : 9; });
    EXPECT_THAT(done, ::testing::Each(1));
  }
}

TEST(ShareWork, StopsAtAnExceptionAndPassesItOn) {
  constexpr int64_t kEndless = int64_t{1} << 60;
  const auto job = [](int64_t index) {
    if (index == 5) throw std::runtime_error("the sixth");
  };
  EXPECT_THROW(ShareWork(kEndless, 0, job), std::runtime_error);
}

}  // namespace
}  // namespace skiff::testing
