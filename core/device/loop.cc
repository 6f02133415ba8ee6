#include "core/device/loop.h"

namespace skiff {

bool Seat::TryReserve() {
  uint32_t idle = kIdle;
  return state_.compare_exchange_strong(idle, kReserved);
}

bool Seat::TryServe() {
  uint32_t offered = kOffered;
  if (!state_.compare_exchange_strong(offered, kWorking)) return false;
  loop_->Work(index_);
  state_ = kDone;
  state_.notify_all();
  return true;
}

void Seat::Withdraw() {
  uint32_t offered = kOffered;
  if (state_.compare_exchange_strong(offered, kIdle)) return;
  if (!SpinUntil([&] { return state_ == kDone; })) state_.wait(kWorking);
  state_ = kIdle;
}

Loop::Loop(int64_t count, int threads, ThreadPool::Task task) : task_(task), threads_(threads) {
  for (int i = 0; i < threads; ++i) {
    ranges_[i].next = count * i / threads;
    ranges_[i].end = count * (i + 1) / threads;
  }
}

void Loop::Offer(Seat& reserved) {
  helpers_[helper_count_++] = &reserved;
  reserved.loop_ = this;
  reserved.index_ = helper_count_;
  reserved.state_ = Seat::kOffered;
  reserved.state_.notify_all();
}

void Loop::Finish() {
  Work(0);
  for (int i = 0; i < helper_count_; ++i) helpers_[i]->Withdraw();
  if (failure_) std::rethrow_exception(failure_);
}

void Loop::Work(int thread) noexcept {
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

}  // namespace skiff
