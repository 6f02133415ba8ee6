// Finds out, from its formula alone, whether an element-wise op is simple enough to fold into the
// op before it.
#ifndef SKIFF_CORE_COMPILE_RAMP_H_
#define SKIFF_CORE_COMPILE_RAMP_H_

#include <optional>

#include "core/backends/common/ramp.h"
#include "core/graph/graph.h"
#include "core/ops/expression.h"

namespace skiff {

// What `formula`, the parsed body of an element-wise node, computes from `inputs`, if that is a
// Ramp. A formula that reads an attribute given as tensors gives none.
std::optional<Ramp> AsRamp(const Node& node, const Expression& formula,
                           absl::Span<const Ramp> inputs);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_RAMP_H_
