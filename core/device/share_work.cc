#include "core/device/share_work.h"

#include <algorithm>
#include <atomic>

#include "absl/cleanup/cleanup.h"
#include "core/device/processor.h"
#include "core/device/team.h"

namespace skiff {

void ShareWork(int64_t count, int threads, absl::FunctionRef<void(int64_t index)> job) {
  ThreadPool& pool = SharedThreadPool();
  Team team(pool, threads > 0 ? std::min(threads, pool.threads()) : pool.threads());
  std::atomic<int64_t> next = 0;
  std::atomic<int> working = 0;
  team.Run([&](int member) {
    {
      ++working;
      const absl::Cleanup finish = [&] {
        next = count;
        --working;
        team.Announce();
      };
      for (int64_t index; (index = next++) < count;) job(index);
    }
    team.HelpUntil(member, [&] { return working == 0; });
  });
}

}  // namespace skiff
