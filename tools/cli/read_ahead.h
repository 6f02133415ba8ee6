// Parts of a page's work take only one thread, so a batch goes faster with several at a time.
#ifndef SKIFF_TOOLS_CLI_READ_AHEAD_H_
#define SKIFF_TOOLS_CLI_READ_AHEAD_H_

#include <condition_variable>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <span>
#include <stop_token>
#include <vector>

#include "skiff/ocr.h"

namespace skiff::cli {

// How many of `pages` to read at once. `options.threads` becomes the share of each.
int ShareThreads(size_t pages, LoadOptions& options);

// Gives the images' lines in order, and reads the next few meanwhile.
class ReadAhead {
 public:
  // One reader is the caller's own thread.
  ReadAhead(const Ocr& ocr, std::span<const std::filesystem::path> images, int readers);
  ~ReadAhead();

  // Throws what Ocr::Read did. The next call goes on with the next image.
  std::vector<TextLine> Next();

 private:
  // Reads the first image that nobody has begun, if that is not too far ahead.
  bool TryToRead(std::unique_lock<std::mutex>& lock);

  const Ocr& ocr_;
  const std::span<const std::filesystem::path> images_;
  const size_t most_ahead_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t begun_ = 0;
  size_t given_ = 0;
  std::map<size_t, std::future<std::vector<TextLine>>> finished_;
  std::vector<std::future<void>> helpers_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_READ_AHEAD_H_
