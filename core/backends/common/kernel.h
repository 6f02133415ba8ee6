#ifndef SKIFF_CORE_BACKENDS_COMMON_KERNEL_H_
#define SKIFF_CORE_BACKENDS_COMMON_KERNEL_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "core/backends/common/packed_weights.h"
#include "core/backends/common/region_kernel.h"
#include "core/ops/op_call.h"

namespace skiff {

class DeviceQueue;

// What a run lends to its kernels.
struct KernelContext {
  CpuContext& host;
  // Made by the back end that the plan was compiled for. Null if that is the host's.
  DeviceQueue* queue = nullptr;
};

// The code that computes one op, for one dtype, on one back end. Immutable.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // For a printed plan: "conv2d_nhwc<float32>".
  virtual std::string name() const = 0;

  // `call` has passed InferShapes, and its outputs have memory unless their shapes depend on the
  // data, which only the host is given. That memory is the back end's own, as is that of the inputs
  // whose `use` is VALUES.
  virtual absl::Status Run(KernelContext context, const OpCall& call) const = 0;

  virtual bool packs() const { return false; }
  // `call` needs only the attributes and the inputs that the schema packs, which are on the host.
  virtual PackResult Pack(const OpCall& /*call*/) const { return nullptr; }

  // Regions are asked only of the host's kernels.
  virtual bool has_regions() const { return false; }
  // `call` has passed InferShapes, and its output is float32 images. No elements are read.
  virtual RegionResult Regions(const OpCall& /*call*/) const { return nullptr; }
};

// The name of a kernel that binds `dtype`. `variant` is empty for an op's main function.
std::string KernelName(const OpSpec& op, std::string_view variant, DataType dtype);

// Whether every output of the call is known to be empty. Kernel::Run then returns at once, so the
// functions that it calls need not provide for that.
inline bool HasNothingToCompute(const OpSpec& op, const OpCall& call) {
  return !op.data_dependent_shape && std::ranges::all_of(call.outputs, [](MutableTensorList list) {
    return std::ranges::all_of(list, &TensorView::empty);
  });
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_KERNEL_H_
