#ifndef SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_
#define SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_

#include <memory>

#include "core/ops/foreign_kernels.h"
#include "core/schema/catalog.h"
#include "skiff/plugin.h"

namespace skiff {

// Fails if `functions` lacks one that the op needs. `op` must outlive the result. `declared` is
// what its schema says of its kernels.
absl::StatusOr<std::unique_ptr<const ForeignKernels>> MakePluginKernels(
    const OpSpec& op, const SkiffOp& functions, const KernelVariant& declared);

}  // namespace skiff

#endif  // SKIFF_CORE_PLUGIN_PLUGIN_KERNELS_H_
