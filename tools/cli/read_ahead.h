// Parts of a page's work take only one thread, so a batch goes faster with several at a time.
#ifndef SKIFF_TOOLS_CLI_READ_AHEAD_H_
#define SKIFF_TOOLS_CLI_READ_AHEAD_H_

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <future>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "skiff/document.h"
#include "tools/cli/page_ranges.h"

namespace skiff::cli {

// How many of `pages` to read at once. `options.threads` becomes the share of each.
int ShareThreads(size_t pages, LoadOptions& options);

// A page of one of the files, or all of a file that could not be opened.
struct PageJob {
  size_t file;
  std::optional<Document> document = {};
  int number = 0;
  // Among the pages that were chosen of its file, from 0.
  int position = 0;
  int count = 1;
  // It throws what opening or reading did.
  std::shared_future<DocumentPage> page = {};
};

// Gives the chosen pages of some files in order, and reads the next few meanwhile.
class ReadAhead {
 public:
  // One reader is the caller's own thread.
  ReadAhead(const DocumentReader& reader, std::span<const std::filesystem::path> files,
            const OpenOptions& options, const PageRanges& ranges, int readers);
  ~ReadAhead();

  // The next job, which may be unfinished, or nothing after the last.
  std::optional<PageJob> Next();
  // Works on any pages until that job is done.
  void WaitFor(const PageJob& job);

 private:
  using Work = std::packaged_task<DocumentPage()>;

  // Makes one more job, unless the files have ended.
  bool Plan();
  // Reads the first page that nobody has begun, if that is not too far ahead.
  bool TryToRead(std::unique_lock<std::mutex>& lock);

  const DocumentReader& reader_;
  const std::span<const std::filesystem::path> files_;
  const OpenOptions& options_;
  const PageRanges& ranges_;
  const size_t most_ahead_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  // The latest job that was planned, and the pages of its file.
  std::optional<PageJob> latest_;
  std::vector<int> numbers_;
  std::deque<PageJob> not_given_;
  std::deque<Work> not_begun_;
  std::vector<std::future<void>> helpers_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_READ_AHEAD_H_
