#ifndef SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_
#define SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_

#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/backends/cpu/kernel_table.h"

namespace skiff {

// The code that computes one op, for one dtype, on this processor.
class CpuKernel {
 public:
  CpuKernel() = default;
  explicit CpuKernel(const CpuKernelEntry& entry) : op_(entry.op), entry_(&entry) {}
  // For an element-wise op, or one of a plug-in.
  explicit CpuKernel(const OpSpec& op, ElementwiseKernel elementwise = {})
      : op_(&op), elementwise_(std::move(elementwise)) {}

  bool packs() const { return entry_ != nullptr && entry_->pack != nullptr; }
  // `call` needs only the attributes and the inputs that the schema packs.
  PackResult Pack(const OpCall& call) const { return entry_->pack(call); }

  bool has_regions() const {
    return entry_ != nullptr ? entry_->regions != nullptr : elementwise_.row != nullptr;
  }
  // `call` has passed InferShapes, and its output is float32 images. No elements are read.
  RegionResult Regions(const OpCall& call) const;

  // `call` has passed InferShapes, and its outputs have memory unless their shapes depend on the
  // data. If they are all empty, the kernel itself is not called.
  absl::Status Run(CpuContext& context, const OpCall& call) const;

 private:
  const OpSpec* op_ = nullptr;
  const CpuKernelEntry* entry_ = nullptr;
  ElementwiseKernel elementwise_;
};

// `dtype` is that of the op's first type variable.
absl::StatusOr<CpuKernel> FindCpuKernel(const OpSpec& op, DataType dtype);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_KERNEL_REGISTRY_H_
