// Writes branches and loops, which are structure rather than ops, and have no schemas.
#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_CONTROL_FLOW_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_CONTROL_FLOW_H_

#include "absl/functional/function_ref.h"
#include "core/formats/paddle/export/draft.h"

namespace skiff {

// Writes the nodes of a body for these arguments, and returns its results.
using BodyWriter =
    absl::FunctionRef<absl::StatusOr<ValueList>(const Graph& body, const ValueList& arguments)>;

// `node` is an `if` or a `while`, whose arguments and results are values of the draft. Those
// results say what is known of the variables that this returns for them.
absl::StatusOr<ValueList> WriteControlFlow(Draft& draft, const Node& node,
                                           const std::vector<Graph>& bodies, BodyWriter write_body);

// A new variable with the value of `id`.
absl::StatusOr<ValueId> WriteCopy(Draft& draft, ValueId id);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_CONTROL_FLOW_H_
