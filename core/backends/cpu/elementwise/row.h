#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ROW_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ROW_H_

#include <cstdint>

#include "core/ops/op_spec.h"

namespace skiff {

// An element-wise op's formula over `count` consecutive elements of each input. `out` may be one of
// the inputs. `attrs` has the FormulaValue of each attribute.
using Row = void (*)(const void* const* inputs, void* out, int64_t count, const Scalar* attrs);

// Null if the op is not built in, or does not take `dtype` for its type variable.
Row FindRow(const OpSpec& op, DataType dtype);

struct ScalarRowEntry {
  const OpSpec* op;
  DataType dtype;
  Row row;
};

// Defined by generated code: every op and dtype that has no SIMD row.
absl::Span<const ScalarRowEntry> ScalarRows();

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_ROW_H_
