#ifndef SKIFF_CORE_BACKENDS_CUDA_KERNEL_REGISTRY_H_
#define SKIFF_CORE_BACKENDS_CUDA_KERNEL_REGISTRY_H_

#include "core/ops/op_call.h"

namespace skiff {

class CudaContext;

// The code that queues one op's work on a GPU.
struct CudaKernelEntry {
  // `call` has passed InferShapes. The memory of its outputs, and of the inputs whose `use` is
  // VALUES, is on the GPU.
  absl::Status Run(CudaContext& context, const OpCall& call) const;

  const OpSpec* op;
  // What the inputs of the first type variable, and the first output, may be.
  DataTypeSet dtypes;
  // One or the other is set, unless the op is a plug-in's.
  absl::Status (*run)(CudaContext& context, const OpCall& call) = nullptr;
  int formula = kAbsent;
};

// Null if there is no kernel for that dtype.
const CudaKernelEntry* FindCudaKernel(const OpSpec& op, DataType dtype);

// "cpu", and "cuda" unless the op has a schema and brings float32 tensors back to the host.
Strings DevicesOf(std::string_view op);

// These two are defined by generated code.
absl::Span<const CudaKernelEntry> CudaKernels();
// The ops that never bring a float32 tensor back to the host, sorted by name.
NameList OpsOnCuda();

template <class Args, absl::Status (*kKernel)(CudaContext&, const Args&)>
absl::Status RunOnCuda(CudaContext& context, const OpCall& call) {
  return kKernel(context, Args::From(call));
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_KERNEL_REGISTRY_H_
