#ifndef SKIFF_BINDINGS_MONITOR_H_
#define SKIFF_BINDINGS_MONITOR_H_

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "skiff/model.h"

namespace skiff::bindings {

// Accompanies one load, save or run. It keeps what that has to report until managed code reads it,
// so that native code never calls up into a runtime.
struct Monitor {
  std::stop_source stop;
  // From a load or a save.
  std::vector<std::string> messages;
  std::vector<int64_t> levels;
  // From a run.
  std::vector<OpTime> profile;
};

// The `log` option that fills `monitor`, which may be null.
inline std::function<void(LogLevel, std::string_view)> LogTo(Monitor* monitor) {
  if (monitor == nullptr) return nullptr;
  return [monitor](LogLevel level, std::string_view message) {
    monitor->messages.emplace_back(message);
    monitor->levels.push_back(static_cast<int64_t>(level));
  };
}

// `options` for a run that either may stop. A negative timeout is none, as is a null monitor.
inline RunOptions StoppedBy(RunOptions options, int64_t timeout_nanoseconds,
                            const Monitor* monitor) {
  using Clock = std::chrono::steady_clock;
  if (monitor != nullptr) options.stop_token = monitor->stop.get_token();
  if (timeout_nanoseconds >= 0) {
    const Clock::time_point now = Clock::now();
    options.deadline = now + std::min(std::chrono::nanoseconds(timeout_nanoseconds),
                                      Clock::time_point::max() - now);
  }
  return options;
}

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_MONITOR_H_
