#ifndef SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_
#define SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_

#include <memory>

#include "core/ops/foreign_kernels.h"
#include "skiff/plugin.h"

namespace skiff {

// Fails if `functions` lacks one that the op needs. `op` must outlive the result. `cuda_dtypes` is
// empty if the schema has no CUDA kernel.
absl::StatusOr<std::unique_ptr<const ForeignKernels>> MakePluginKernels(const OpSpec& op,
                                                                        const SkiffOp& functions,
                                                                        DataTypeSet cuda_dtypes);

}  // namespace skiff

#endif  // SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_
