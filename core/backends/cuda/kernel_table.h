#ifndef SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_
#define SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_

#include <memory>
#include <string_view>

#include "core/backends/common/backend.h"

namespace skiff {

class CudaContext;

// The code that queues one op's work on a GPU.
struct CudaKernelEntry {
  // `call` has passed InferShapes. The memory of its outputs, and of the inputs whose `use` is
  // VALUES, is on the GPU.
  absl::Status Run(CudaContext& context, const OpCall& call) const;

  const OpSpec* op;
  // Empty for the op's main function.
  std::string_view variant;
  // What the inputs of the first type variable, and the first output, may be.
  DataTypeSet dtypes;
  // One or the other is set, unless the op is a plug-in's.
  absl::Status (*run)(CudaContext& context, const OpCall& call) = nullptr;
  int formula = kAbsent;
};

// Null if there is no kernel for that dtype.
const CudaKernelEntry* FindCudaKernel(const OpSpec& op, DataType dtype);

// As Backend::Bind.
std::unique_ptr<const Kernel> BindCudaKernel(const OpSpec& op, const KernelTypes& types);

// Whether the op never brings a float32 tensor back to the host.
bool StaysOnGpu(const OpSpec& op);

// These two are defined by generated code.
absl::Span<const CudaKernelEntry> CudaKernels();
// The ops that never bring a float32 tensor back to the host, sorted by name.
NameList OpsOnCuda();

template <class Args, absl::Status (*kKernel)(CudaContext&, const Args&)>
absl::Status RunOnCuda(CudaContext& context, const OpCall& call) {
  return kKernel(context, Args::From(call));
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_
