#ifndef SKIFF_CORE_OPS_FOREIGN_KERNELS_H_
#define SKIFF_CORE_OPS_FOREIGN_KERNELS_H_

#include "core/ops/op_call.h"

namespace skiff {

class CudaContext;
struct CudaKernelEntry;

// The kernel body of an op that a plug-in added. Thread-safe, and never destroyed.
class ForeignKernels {
 public:
  virtual ~ForeignKernels() = default;

  virtual absl::Status InferShapes(const OpCall& call) const = 0;
  virtual absl::Status RunOnCpu(CpuContext& context, const OpCall& call) const = 0;

  // Null unless RunOnCuda may be called.
  virtual const CudaKernelEntry* cuda_kernel() const = 0;
  virtual absl::Status RunOnCuda(CudaContext& context, const OpCall& call) const = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_FOREIGN_KERNELS_H_
