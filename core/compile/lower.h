// The stage that leaves only views, control flow and ops with kernels.
#ifndef SKIFF_CORE_COMPILE_LOWER_H_
#define SKIFF_CORE_COMPILE_LOWER_H_

#include "core/compile/target.h"
#include "core/graph/rewriter.h"

namespace skiff {

// Inlines composites, unless the target has a kernel for them, and folds constants.
absl::Status Lower(Graph& graph, const Target& target);

// Lowers whatever it emits, so a pass that uses it keeps a lowered graph lowered.
class LoweringRewriter : public Rewriter {
 public:
  LoweringRewriter(Graph& graph, const Target& target) : Rewriter(graph), target_(target) {}

 protected:
  absl::StatusOr<Results> Accept(Node node) override;

  const Target& target() const { return target_; }

 private:
  bool MustInline(const Node& node) const;
  absl::StatusOr<Results> Inline(const Node& node);

  const Target& target_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_LOWER_H_
