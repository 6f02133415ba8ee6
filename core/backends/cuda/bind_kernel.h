#ifndef SKIFF_CORE_BACKENDS_CUDA_BIND_KERNEL_H_
#define SKIFF_CORE_BACKENDS_CUDA_BIND_KERNEL_H_

#include <memory>

#include "core/backends/common/backend.h"

namespace skiff {

class Gpu;

// As Backend::Bind. The kernel's queue must be a CudaContext.
std::unique_ptr<const Kernel> BindCudaKernel(const Gpu& gpu, const OpSpec& op,
                                             const KernelTypes& types);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_BIND_KERNEL_H_
