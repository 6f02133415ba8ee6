// The list of back ends.
#ifndef SKIFF_CORE_BACKENDS_BACKENDS_H_
#define SKIFF_CORE_BACKENDS_BACKENDS_H_

#include "core/backends/common/backend.h"

namespace skiff {

// The CPU's, which has a kernel for whatever another back end lacks.
const Backend& HostBackend();

// Fails with kUnavailable, naming the cause, if the device cannot be used.
absl::StatusOr<const Backend*> BackendAt(Place device);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_BACKENDS_H_
