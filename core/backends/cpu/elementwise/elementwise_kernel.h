#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_KERNEL_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_KERNEL_H_

#include <memory>

#include "core/backends/common/kernel.h"

namespace skiff {

// The kernel of an element-wise op: its row if that was compiled in, or else an interpreter of its
// formula. `dtype` is that of its type variable.
std::unique_ptr<const Kernel> BindElementwise(const OpSpec& op, DataType dtype);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_KERNEL_H_
