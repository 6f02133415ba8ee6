// Progress on standard error. On a terminal it is one line, which is erased when the object goes.
// Elsewhere it is a plain line for each piece of work.
#ifndef SKIFF_TOOLS_CLI_PROGRESS_H_
#define SKIFF_TOOLS_CLI_PROGRESS_H_

#include <cstdint>
#include <string>

#include "core/base/terminal.h"

namespace skiff::cli {

class Progress {
 public:
  // `counter` is short, and `subject` is what only a log has room for.
  Progress(const std::string& counter, const std::string& subject);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

 private:
  bool is_terminal_ = os::ErrorsGoToATerminal();
};

class DownloadBar {
 public:
  // It first says what is being fetched, in a line that stays.
  DownloadBar(const std::string& name, const std::string& source, int64_t total_bytes);
  ~DownloadBar();
  DownloadBar(const DownloadBar&) = delete;
  DownloadBar& operator=(const DownloadBar&) = delete;

  void Add(int64_t bytes);

 private:
  bool is_terminal_ = os::ErrorsGoToATerminal();
  int64_t total_;
  int64_t done_ = 0;
  int shown_percent_ = -1;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_PROGRESS_H_
