// What the generated registration of the CUDA kernels is made of.
#ifndef SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_
#define SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_

#include <string_view>

#include "core/backends/common/backend.h"

namespace skiff {

class CudaContext;
class Gpu;

// The code that queues one op's work on a GPU, for some dtypes.
struct CudaKernelEntry {
  const OpSpec* op;
  // Empty for the op's main function.
  std::string_view variant;
  DataTypeSet dtypes;
  // An op with a kernel body has a launcher, and an element-wise op a number for cuda::Formula.
  absl::Status (*run)(CudaContext& context, const OpCall& call) = nullptr;
  PackResult (*pack)(const Gpu& gpu, const OpCall& call) = nullptr;
  int formula = kAbsent;
  // Whether the formula may be the tail of a cuda::Ending.
  bool is_activation = false;
};

// Generated code defines this.
absl::Span<const CudaKernelEntry> CudaKernels();

// Null if the table has no row for the op and those dtypes.
inline const CudaKernelEntry* FindCudaEntry(const OpSpec& op, const KernelTypes& types) {
  for (const CudaKernelEntry& entry : CudaKernels()) {
    if (entry.op == &op && types.AreAmong(entry.dtypes)) return &entry;
  }
  return nullptr;
}

template <class Args, absl::Status (*kKernel)(CudaContext&, const Args&)>
absl::Status RunOnCuda(CudaContext& context, const OpCall& call) {
  return kKernel(context, Args::From(call));
}

template <class Args, PackResult (*kPack)(const Gpu&, const Args&)>
PackResult PackForCuda(const Gpu& gpu, const OpCall& call) {
  return kPack(gpu, Args::From(call));
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_KERNEL_TABLE_H_
