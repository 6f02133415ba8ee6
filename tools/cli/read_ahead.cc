#include "tools/cli/read_ahead.h"

#include <algorithm>
#include <utility>

#include "core/base/os.h"
#include "skiff/error.h"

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
  constexpr size_t kFewestPages = 4;
  if (pages < kFewestPages || usable % 2 != 0) return 1;
  threads = usable / 2;
  return 2;
}

ReadAhead::ReadAhead(const DocumentReader& reader, std::span<const std::filesystem::path> files,
                     const OpenOptions& options, const PageRanges& ranges, int readers)
    : reader_(reader), files_(files), options_(options), ranges_(ranges), most_ahead_(4 * readers) {
  const auto help = [this] {
    for (std::unique_lock lock(mutex_); !stop_.stop_requested();) {
      if (!TryToRead(lock)) changed_.wait(lock);
    }
  };
  // If the system gives no thread, the helper is deferred, and the caller reads every page.
  while (--readers > 0) helpers_.push_back(std::async(help));
}

ReadAhead::~ReadAhead() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  changed_.notify_all();
}

bool ReadAhead::Plan() {
  Work work;
  if (latest_ && latest_->position + 1 < latest_->count) {
    ++latest_->position;
  } else {
    const size_t file = latest_ ? latest_->file + 1 : 0;
    if (file == files_.size()) return false;
    latest_ = PageJob{file};
    try {
      latest_->document = reader_.Open(files_[file], options_);
      numbers_ = ranges_.Among(latest_->document->PageCount());
      latest_->count = static_cast<int>(numbers_.size());
    } catch (const Error&) {
      work = Work([failure = std::current_exception()]() -> DocumentPage {
        std::rethrow_exception(failure);
      });
    }
  }
  PageJob& job = not_given_.emplace_back(*latest_);
  if (job.document) {
    job.number = numbers_[job.position];
    work = Work([job, stop = stop_.get_token()] {
      return job.document->Read(job.number, {.stop_token = stop});
    });
  }
  job.page = work.get_future();
  not_begun_.push_back(std::move(work));
  return true;
}

bool ReadAhead::TryToRead(std::unique_lock<std::mutex>& lock) {
  if (not_begun_.empty() && (not_given_.size() >= most_ahead_ || !Plan())) return false;
  Work work = std::move(not_begun_.front());
  not_begun_.pop_front();
  lock.unlock();
  work();
  lock.lock();
  changed_.notify_all();
  return true;
}

std::optional<PageJob> ReadAhead::Next() {
  const std::scoped_lock lock(mutex_);
  if (not_given_.empty() && !Plan()) return std::nullopt;
  PageJob job = std::move(not_given_.front());
  not_given_.pop_front();
  changed_.notify_all();
  return job;
}

void ReadAhead::WaitFor(const PageJob& job) {
  std::unique_lock lock(mutex_);
  while (job.page.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    if (!TryToRead(lock)) changed_.wait(lock);
  }
}

}  // namespace skiff::cli
