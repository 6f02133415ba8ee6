#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_CONVERT_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_CONVERT_H_

#include "core/device/cpu_context.h"

namespace skiff {

// Sets every element of `out`.
void Fill(const MutableTensorView& out, Scalar value);

void ConvertElements(DataType from_dtype, const void* from, DataType to_dtype, void* to,
                     int64_t count);

// Gives `out`, which has as many elements as `x`, those elements in its own dtype.
void Convert(const CpuContext& context, const TensorView& x, const MutableTensorView& out);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_CONVERT_H_
