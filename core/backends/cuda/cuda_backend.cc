#include "core/backends/cuda/cuda_backend.h"

#include <algorithm>

#include "core/ops/expression.h"
#include "core/ops/foreign_kernels.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// Whether the op never brings a float32 tensor back to the host.
bool StaysOnGpu(const OpSpec& op) {
  if (IsBuiltIn(op)) return std::ranges::binary_search(OpsOnCuda(), op.name);
  if (op.foreign != nullptr && op.foreign->dtypes(DeviceKind::kCuda) != DataTypeSet()) return true;
  return !op.nodes.empty() &&
         std::ranges::all_of(FunctionsCalledBy(op.nodes), [](const std::string& name) {
           const OpSpec* callee = FindOp(name);
           return callee == nullptr || StaysOnGpu(*callee);
         });
}

}  // namespace

constexpr BackendEntry kCudaBackend = {"cuda", OpenGpu, StaysOnGpu};

}  // namespace skiff
