#ifndef SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_
#define SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_

#include <memory>
#include <utility>

#include "core/backends/backends.h"

namespace skiff {

// A kernel of the host's back end, as a value.
class CpuKernel {
 public:
  CpuKernel() = default;
  explicit CpuKernel(std::unique_ptr<const Kernel> kernel) : kernel_(std::move(kernel)) {}

  bool packs() const { return kernel_ != nullptr && kernel_->packs(); }
  PackResult Pack(const OpCall& call) const { return kernel_->Pack(call); }
  bool has_regions() const { return kernel_ != nullptr && kernel_->has_regions(); }
  RegionResult Regions(const OpCall& call) const { return kernel_->Regions(call); }
  absl::Status Run(CpuContext& context, const OpCall& call) const {
    return kernel_->Run({context}, call);
  }

 private:
  std::shared_ptr<const Kernel> kernel_;
};

// `dtype` is that of the op's first type variable.
inline absl::StatusOr<CpuKernel> FindCpuKernel(const OpSpec& op, DataType dtype) {
  if (auto kernel = HostBackend().Bind(op, {dtype})) return CpuKernel(std::move(kernel));
  return Unimplemented("there is no CPU kernel for ", dtype);
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_
