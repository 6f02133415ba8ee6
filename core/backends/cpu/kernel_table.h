// What the generated registration of the CPU kernels is made of.
#ifndef SKIFF_CORE_BACKENDS_CPU_KERNEL_TABLE_H_
#define SKIFF_CORE_BACKENDS_CPU_KERNEL_TABLE_H_

#include <string_view>

#include "core/backends/common/kernel.h"

namespace skiff {

// The functions that compute one op for some dtypes.
struct CpuKernelEntry {
  const OpSpec* op;
  // Empty for the op's main functions.
  std::string_view variant;
  DataTypeSet dtypes;
  absl::Status (*run)(CpuContext& context, const OpCall& call);
  PackResult (*pack)(const OpCall& call) = nullptr;
  RegionResult (*regions)(const OpCall& call) = nullptr;
};

// Defined by generated code: the rows of each op with a kernel body, views aside.
absl::Span<const CpuKernelEntry> CpuKernels();

template <class Args, absl::Status (*kKernel)(CpuContext&, const Args&)>
absl::Status Run(CpuContext& context, const OpCall& call) {
  return kKernel(context, Args::From(call));
}

template <class Args, PackResult (*kPack)(const Args&)>
PackResult Pack(const OpCall& call) {
  return kPack(Args::From(call));
}

template <class Args, RegionResult (*kRegions)(const Args&)>
RegionResult Regions(const OpCall& call) {
  return kRegions(Args::From(call));
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_KERNEL_TABLE_H_
