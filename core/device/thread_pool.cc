#include "core/device/thread_pool.h"

#include <algorithm>

#include "core/base/os.h"
#include "core/device/loop.h"
#include "core/device/team.h"

namespace skiff {

class ThreadPool::Worker : public Seat {
 public:
  ~Worker() {
    state_ = kClosed;
    state_.notify_all();
  }

  // Only the thread that has reserved the seat may call this. If the system gives no thread, the
  // caller does the work.
  void StartOnce() {
    if (!thread_.is_started()) thread_.Start("skiff-worker", [this] { Serve(); });
  }

 private:
  void Serve() {
    const os::FlushSubnormals flush;
    const auto is_news = [](uint32_t state) { return state == kOffered || state == kClosed; };
    do {
      if (!SpinUntil([&] { return is_news(state_); })) {
        if (const uint32_t state = state_; !is_news(state)) state_.wait(state);
      }
    } while (TryServe() || state_ != kClosed);
  }

  os::BackgroundThread thread_;
};

ThreadPool::ThreadPool(int threads) : workers_(std::clamp(threads, 1, kMaxThreads) - 1) {
  for (auto& worker : workers_) worker = std::make_unique<Worker>();
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::Run(int64_t count, int threads, Task task) {
  threads = static_cast<int>(std::clamp<int64_t>(count, 1, std::min(threads, this->threads())));
  Loop loop(count, threads, task);
  if (!Team::OfferToTeammates(loop)) {
    for (const auto& worker : workers_) {
      if (!loop.wants_help()) break;
      if (!worker->TryReserve()) continue;
      worker->StartOnce();
      loop.Offer(*worker);
    }
  }
  loop.Finish();
}

}  // namespace skiff
