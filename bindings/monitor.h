#ifndef SKIFF_BINDINGS_MONITOR_H_
#define SKIFF_BINDINGS_MONITOR_H_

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
  // From a load or a save, for each message: its text, and its LogLevel.
  // From a run, for each op: its name, origin, shapes and device, and its nanoseconds.
  std::vector<std::string> texts;
  std::vector<int64_t> numbers;
};

// The `log` option that fills `monitor`, which may be null.
inline std::function<void(LogLevel, std::string_view)> LogTo(Monitor* monitor) {
  if (monitor == nullptr) return nullptr;
  return [monitor](LogLevel level, std::string_view message) {
    monitor->texts.emplace_back(message);
    monitor->numbers.push_back(static_cast<int64_t>(level));
  };
}

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_MONITOR_H_
