#include "tools/cli/read_ahead.h"

#include <algorithm>
#include <utility>

#include "core/base/os.h"

namespace skiff::cli {

int ShareThreads(size_t pages, int& threads) {
  // With fewer, half of the threads would wait too long for the last page.
  constexpr size_t kFewestPages = 6;
  const int usable = threads > 0 ? std::min(threads, os::UsableCores()) : os::UsableCores();
  if (pages < kFewestPages || usable % 2 != 0) return 1;
  threads = usable / 2;
  return 2;
}

ReadAhead::ReadAhead(const Ocr& ocr, std::span<const std::filesystem::path> images, int readers)
    : ocr_(ocr), images_(images) {
  const auto help = [this] {
    for (std::unique_lock lock(mutex_); !stop_.stop_requested();) {
      if (!TryToRead(lock)) changed_.wait(lock);
    }
  };
  // If the system gives no thread, the helper is deferred, and the caller reads every image.
  while (--readers > 0) helpers_.push_back(std::async(help));
}

ReadAhead::~ReadAhead() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  changed_.notify_all();
}

bool ReadAhead::TryToRead(std::unique_lock<std::mutex>& lock) {
  constexpr size_t kMostAhead = 8;
  if (begun_ == std::min(images_.size(), given_ + kMostAhead)) return false;
  const size_t index = begun_++;
  lock.unlock();
  std::packaged_task read(
      [&] { return ocr_.Read(images_[index], {.stop_token = stop_.get_token()}); });
  read();
  lock.lock();
  finished_[index] = read.get_future();
  changed_.notify_all();
  return true;
}

std::vector<TextLine> ReadAhead::Next() {
  std::unique_lock lock(mutex_);
  while (!finished_.contains(given_)) {
    if (!TryToRead(lock)) changed_.wait(lock);
  }
  changed_.notify_all();
  return finished_.extract(given_++).mapped().get();
}

}  // namespace skiff::cli
