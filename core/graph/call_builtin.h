#ifndef SKIFF_CORE_GRAPH_CALL_BUILTIN_H_
#define SKIFF_CORE_GRAPH_CALL_BUILTIN_H_

#include "core/graph/graph.h"
#include "core/ops/evaluate.h"

namespace skiff {

// Evaluates one of kBuiltIns on values of `graph`. Fails on those that are for spellings alone.
absl::StatusOr<Argument> CallBuiltIn(const Graph& graph, std::string_view function,
                                     absl::Span<const CallOperand> operands);

// The number of elements in all of `ids` together, if their shapes are known.
std::optional<int64_t> KnownSize(const Graph& graph, const ValueList& ids);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_CALL_BUILTIN_H_
