// The list of back ends.
#ifndef SKIFF_CORE_BACKENDS_BACKENDS_H_
#define SKIFF_CORE_BACKENDS_BACKENDS_H_

#include <string_view>

#include "core/backends/common/backend.h"

namespace skiff {

// The CPU's back end, which has a kernel for whatever another back end lacks.
const Backend& HostBackend();

// Fails with kUnavailable, naming the cause, if the device cannot be used.
absl::StatusOr<const Backend*> BackendAt(Place device);

// Reads "cpu", or another back end's name, alone or with ":INDEX".
absl::StatusOr<Place> ParseDevice(std::string_view text);

// The names of the back ends that run the op without bringing a float32 tensor back to the host.
// What has no schema, such as control flow, runs on all.
Strings DevicesOf(std::string_view op);

// For tests: adds a back end to the list while this lives. Nothing else may use the list while one
// is made or destroyed.
class TrialBackend {
 public:
  explicit TrialBackend(const BackendEntry& entry);
  TrialBackend(const TrialBackend&) = delete;
  TrialBackend& operator=(const TrialBackend&) = delete;
  ~TrialBackend();
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_BACKENDS_H_
