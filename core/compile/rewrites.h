// Applies the rewrites that stand in the ops' schemas.
#ifndef SKIFF_CORE_COMPILE_REWRITES_H_
#define SKIFF_CORE_COMPILE_REWRITES_H_

#include <vector>

#include "core/graph/rewriter.h"
#include "core/ops/expression.h"

namespace skiff {

// A schema's rewrite, with its match parsed.
struct Rewrite {
  const RewriteSpec* spec;
  Expression pattern;
};

// A stage's rewrites, in the order of the ops' names.
absl::Span<const Rewrite> RewritesOf(RewriteStage stage);

// Goes through the rewriter's graph once, and replaces each node with the first of `rewrites` that
// matches there. Later matches see the replacement. Bodies are left alone.
absl::Status ApplyRewrites(Rewriter& rewriter, absl::Span<const Rewrite> rewrites);

// The stage that finds large ops in small ones, in a graph that has not been lowered.
absl::Status Recognise(Graph& graph);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_REWRITES_H_
