// Takes the place of the rest of this folder on systems that have no CUDA package.
#include "core/backends/cuda/cuda_backend.h"

namespace skiff {

absl::StatusOr<const Backend*> OpenGpu(Place /*device*/) {
  return absl::UnavailableError(
      "Skiff's CUDA package is not installed, and is only for Linux with glibc");
}

}  // namespace skiff
