#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_H_

#include "core/backends/cpu/elementwise/row.h"
#include "core/device/cpu_context.h"
#include "core/ops/op_call.h"

namespace skiff {

// The work on one block. It is given `count` consecutive elements of each input, and where the
// results go.
using BlockTask =
    absl::FunctionRef<void(const void* const* inputs, std::byte* out, int64_t count, int thread)>;

// Covers `out`, which is not empty, with calls of `task`. The inputs are broadcast to its shape.
absl::Status ForEachBlock(CpuContext& context, TensorList inputs, const MutableTensorView& out,
                          BlockTask task);

// As ForEachBlock, with `row` as the task.
absl::Status ApplyRow(CpuContext& context, Row row, TensorList inputs, const Scalar* attrs,
                      const MutableTensorView& out);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ELEMENTWISE_H_
