#include "tools/cli/read_ahead.h"

#include <algorithm>
#include <utility>

#include "core/base/os.h"

namespace skiff::cli {

int ShareThreads(size_t pages, LoadOptions& options) {
  int& threads = options.threads;
  const int usable = threads > 0 ? std::min(threads, os::UsableCores()) : os::UsableCores();
  if (options.device != Place()) {
    // This many keep the quickest card busy. Two do so even on one core, since each often waits.
    constexpr int kMostForCard = 16;
    const auto readers =
        static_cast<int>(std::min<size_t>(pages, std::clamp(usable, 2, kMostForCard)));
    threads = std::max(usable / readers, 1);
    return readers;
  }
  // With fewer, half of the threads would wait too long for the last page.
  constexpr size_t kFewestPages = 6;
  if (pages < kFewestPages || usable % 2 != 0) return 1;
  threads = usable / 2;
  return 2;
}

ReadAhead::ReadAhead(const Ocr& ocr, std::span<const std::filesystem::path> images, int readers)
    : ocr_(ocr), images_(images), most_ahead_(4 * readers) {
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
  if (begun_ == std::min(images_.size(), given_ + most_ahead_)) return false;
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
