#ifndef SKIFF_BINDINGS_MONITOR_H_
#define SKIFF_BINDINGS_MONITOR_H_

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

namespace skiff::bindings {

// Accompanies one load or one run. It keeps what that has to report until managed code reads it,
// so that native code never calls up into a runtime.
struct Monitor {
  std::stop_source stop;
  // From a load, for each message: its text, and its LogLevel.
  // From a run, for each op: its name, origin, shapes and device, and its nanoseconds.
  std::vector<std::string> texts;
  std::vector<int64_t> numbers;
};

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_MONITOR_H_
