// How a loop is shared between the thread that calls it and threads that have nothing to do.
#ifndef SKIFF_CORE_DEVICE_LOOP_H_
#define SKIFF_CORE_DEVICE_LOOP_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>

#include "core/base/os.h"
#include "core/device/thread_pool.h"

namespace skiff {

inline constexpr size_t kCacheLine = 64;

// Spins until `done()`, and says whether that came. It gives up after a time that is long enough to
// bridge the small serial ops between two loops of one run.
template <class Condition>
bool SpinUntil(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  do {
    for (int i = 0; i < 32; ++i) {
      if (done()) return true;
      os::Pause();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

class Loop;

// Where one thread is offered loops, one at a time.
class alignas(kCacheLine) Seat {
 public:
  // On success, the caller must pass the seat to Loop::Offer.
  bool TryReserve();
  // For the seat's own thread: works on the loop that is on offer, if there is one.
  bool TryServe();

 protected:
  enum : uint32_t { kIdle, kReserved, kOffered, kWorking, kDone, kClosed };

  std::atomic<uint32_t> state_ = kIdle;

 private:
  friend class Loop;

  // Returns once the seat's thread will not touch the loop again. One that has not begun is not
  // waited for, so a loop ends even if that thread is busy, or does not exist, as after a fork.
  void Withdraw();

  Loop* loop_ = nullptr;
  int index_ = 0;
};

// Each thread starts on a range of its own, so that one layer's output is in the cache of the core
// that reads it in the next. It then helps with the others' ranges.
class Loop {
 public:
  Loop(int64_t count, int threads, ThreadPool::Task task);

  bool wants_help() const { return helper_count_ + 1 < threads_; }
  void Offer(Seat& reserved);
  // Does whatever the helpers leave, and waits for them. Throws what a task threw.
  void Finish();

 private:
  friend class Seat;

  struct alignas(kCacheLine) Range {
    int64_t next;
    int64_t end;
  };

  void Work(int thread) noexcept;

  std::array<Range, ThreadPool::kMaxThreads> ranges_;
  ThreadPool::Task task_;
  int threads_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  alignas(kCacheLine) int helper_count_ = 0;
  std::array<Seat*, ThreadPool::kMaxThreads> helpers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_LOOP_H_
