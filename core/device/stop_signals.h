#ifndef SKIFF_CORE_DEVICE_STOP_SIGNALS_H_
#define SKIFF_CORE_DEVICE_STOP_SIGNALS_H_

#include <chrono>
#include <optional>
#include <stop_token>

#include "absl/status/status.h"

namespace skiff {

// What may end a run early. Once Check has failed, it always does. Thread-safe.
struct StopSignals {
  absl::Status Check() const {
    if (token != nullptr && token->stop_requested())
      return absl::CancelledError("the run was cancelled");
    if (deadline && std::chrono::steady_clock::now() >= *deadline) {
      return absl::DeadlineExceededError("the run passed its deadline");
    }
    return absl::OkStatus();
  }

  const std::stop_token* token = nullptr;
  std::optional<std::chrono::steady_clock::time_point> deadline = {};
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_STOP_SIGNALS_H_
