#include "tools/cli/progress.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::string Megabytes(int64_t bytes) {
  return absl::StrFormat("%.1f MB", static_cast<double>(bytes) / 1e6);
}

}  // namespace

Progress::Progress(const std::string& counter, const std::string& subject) {
  std::cerr << '[' << counter << "] " << (is_terminal_ ? "" : Harmless(subject) + "\n");
}

Progress::~Progress() {
  if (is_terminal_) std::cerr << kEraseLine;
}

DownloadBar::DownloadBar(const std::string& name, const std::string& source, int64_t total_bytes)
    : total_(std::max<int64_t>(total_bytes, 1)) {
  std::cerr << "skiff: fetching " << name << " (" << Megabytes(total_bytes) << ") from "
            << Harmless(source) << '\n';
}

DownloadBar::~DownloadBar() {
  if (is_terminal_) std::cerr << kEraseLine;
}

void DownloadBar::Add(int64_t bytes) {
  constexpr int kWidth = 40;
  done_ += bytes;
  const int percent = std::clamp(
      static_cast<int>(100.0 * static_cast<double>(done_) / static_cast<double>(total_)), 0, 100);
  if (!is_terminal_ || std::exchange(shown_percent_, percent) == percent) return;
  std::cerr << absl::StrFormat("%s[%-*s] %3d%%  %s", kEraseLine, kWidth,
                               std::string(percent * kWidth / 100, '#'), percent, Megabytes(done_));
}

}  // namespace skiff::cli
