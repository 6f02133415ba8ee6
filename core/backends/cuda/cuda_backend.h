#ifndef SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_
#define SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_

#include "core/backends/common/backend.h"

namespace skiff {

class GpuDriver;

extern const BackendEntry kCudaBackend;

// As BackendEntry::open.
absl::StatusOr<const Backend*> OpenGpu(Place device);

// The ops that never bring a float32 tensor back to the host, sorted by name. Generated code has
// it.
NameList OpsOnCuda();

// For tests: makes `driver` serve cuda:`card`, rather than libskiff_cuda.so.
absl::Status AddGpu(GpuDriver& driver, int card);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_
