#ifndef SKIFF_CORE_OPS_FOREIGN_KERNELS_H_
#define SKIFF_CORE_OPS_FOREIGN_KERNELS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/ops/op_call.h"
#include "skiff/place.h"

namespace skiff {

// What a back end other than the host's lends to a plug-in's kernel, for one call.
struct LentStream {
  Place device;
  // The device's own handle for its queue of work, such as a cudaStream_t.
  void* handle;
  // Gives memory on the device, for the work that the call queues.
  absl::FunctionRef<absl::StatusOr<void*>(int64_t bytes)> scratch;
};

// The kernel body of an op that a plug-in added. Thread-safe, and never destroyed.
class ForeignKernels {
 public:
  virtual ~ForeignKernels() = default;

  virtual absl::Status InferShapes(const OpCall& call) const = 0;

  // What the kernel for that kind of device takes. Empty if there is no such kernel.
  virtual DataTypeSet dtypes(DeviceKind kind) const = 0;
  virtual absl::Status RunOnHost(CpuContext& context, const OpCall& call) const = 0;
  virtual absl::Status RunOnStream(const LentStream& stream, const OpCall& call) const = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_FOREIGN_KERNELS_H_
