#ifndef SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_
#define SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_

#include "core/backends/common/backend.h"

namespace skiff {

extern const BackendEntry kCudaBackend;

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_CUDA_BACKEND_H_
