#include "core/device/thread_pool.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "core/base/os.h"

namespace skiff {
namespace {

constexpr size_t kCacheLine = 64;

// Long enough to bridge the small serial ops between two loops of one run.
constexpr std::chrono::microseconds kSpinTime{200};

// Spins until `done()` or for kSpinTime, and says which.
template <class Condition>
bool SpinUntil(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int i = 0; i < 32; ++i) {
      if (done()) return true;
      os::Pause();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

// Each thread starts on a range of its own, so that one layer's output is in the cache of the core
// that reads it in the next. It then helps with the others' ranges.
class Loop {
 public:
  Loop(int64_t count, int threads, ThreadPool::Task task) : task_(task), threads_(threads) {
    for (int i = 0; i < threads; ++i) {
      ranges_[i].next = count * i / threads;
      ranges_[i].end = count * (i + 1) / threads;
    }
  }

  void Work(int thread) noexcept {
    try {
      for (int i = 0; i < threads_; ++i) {
        Range& range = ranges_[(thread + i) % threads_];
        const std::atomic_ref<int64_t> next(range.next);
        for (int64_t index; (index = next.fetch_add(1, std::memory_order_relaxed)) < range.end;) {
          task_(index, thread);
        }
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void ThrowIfFailed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(kCacheLine) Range {
    int64_t next;
    int64_t end;
  };

  std::array<Range, ThreadPool::kMaxThreads> ranges_;
  ThreadPool::Task task_;
  int threads_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

class alignas(kCacheLine) ThreadPool::Worker {
 public:
  ~Worker() {
    state_ = kStopping;
    state_.notify_all();
    if (thread_.joinable()) thread_.join();
  }

  // Asks an idle worker to join `loop`. On success, the caller must call Withdraw.
  bool TryOffer(Loop& loop, int thread) {
    uint32_t idle = kIdle;
    if (!state_.compare_exchange_strong(idle, kReserved)) return false;
    loop_ = &loop;
    index_ = thread;
    StartOnce();
    state_ = kOffered;
    state_.notify_all();
    return true;
  }

  // Returns once the worker will not touch the loop again. One that has not begun is not waited
  // for, so a loop ends even if the worker's thread does not exist, as after a fork.
  void Withdraw() {
    uint32_t offered = kOffered;
    if (state_.compare_exchange_strong(offered, kIdle)) return;
    if (!SpinUntil([&] { return state_ == kDone; })) state_.wait(kWorking);
    state_ = kIdle;
  }

 private:
  enum : uint32_t { kIdle, kReserved, kOffered, kWorking, kDone, kStopping };

  void StartOnce() {
    if (thread_.joinable()) return;
    try {
      thread_ = std::thread([this] { Serve(); });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller does the work.
    }
  }

  void Serve() {
    os::BecomeBackgroundThread("skiff-worker");
    const os::FlushSubnormals flush;
    const auto is_news = [](uint32_t state) { return state == kOffered || state == kStopping; };
    while (true) {
      if (!SpinUntil([&] { return is_news(state_); })) {
        if (const uint32_t state = state_; !is_news(state)) state_.wait(state);
      }
      uint32_t state = kOffered;
      if (state_.compare_exchange_strong(state, kWorking)) {
        loop_->Work(index_);
        state_ = kDone;
        state_.notify_all();
      } else if (state == kStopping) {
        return;
      }
    }
  }

  std::atomic<uint32_t> state_ = kIdle;
  Loop* loop_ = nullptr;
  int index_ = 0;
  std::thread thread_;
};

ThreadPool::ThreadPool(int threads) : workers_(std::clamp(threads, 1, kMaxThreads) - 1) {
  for (auto& worker : workers_) worker = std::make_unique<Worker>();
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::Run(int64_t count, int threads, Task task) {
  threads = static_cast<int>(std::clamp<int64_t>(count, 1, std::min(threads, this->threads())));
  Loop loop(count, threads, task);
  std::array<Worker*, kMaxThreads> helpers;
  int helper_count = 0;
  for (const auto& worker : workers_) {
    if (helper_count + 1 == threads) break;
    if (worker->TryOffer(loop, helper_count + 1)) helpers[helper_count++] = worker.get();
  }
  loop.Work(0);
  for (int i = 0; i < helper_count; ++i) helpers[i]->Withdraw();
  loop.ThrowIfFailed();
}

}  // namespace skiff
