#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/compile/lower.h"
#include "core/compile/optimise.h"
#include "core/graph/channel_order.h"
#include "core/ops/registry.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

// Rewrites op(to_channels_first(x)) as to_channels_first(op(x)), and merges adjacent transposes.
class LayoutRewriter {
 public:
  explicit LayoutRewriter(Rewriter& rewriter) : rewriter_(rewriter) {}

  absl::StatusOr<Results> Rewrite(const Node& node) {
    if (const Ints* order = PermutationOf(*node.op, node.arguments)) {
      SKIFF_ASSIGN_OR_RETURN(const ValueId out, Transpose(node.input(0)[0], *order));
      return Results{{out}};
    }
    Arguments arguments = node.arguments;
    const size_t moved_inputs = MoveToChannelsLast(node, arguments);
    if (moved_inputs == 0) return KeepWithoutNeedlessTransposes(node);

    for (size_t i = 0; i < moved_inputs; ++i) {
      for (ValueId& id : std::get<ValueList>(arguments[i])) {
        SKIFF_ASSIGN_OR_RETURN(id, ToChannelsLast(id));
      }
    }
    TakeReordered(moved_inputs < 32 ? (1U << moved_inputs) - 1 : ~0U);
    SKIFF_ASSIGN_OR_RETURN(Results results, rewriter_.EmitLike(node, std::move(arguments)));
    TakeReordered(1);
    for (ValueList& ids : results) {
      for (ValueId& id : ids) {
        SKIFF_ASSIGN_OR_RETURN(id, Transpose(id, kToChannelsFirst));
      }
    }
    return results;
  }

 private:
  // For the nodes that are emitted next.
  void TakeReordered(uint32_t inputs) { rewriter_.origin().reordered_inputs = inputs; }

  int RankOf(ValueId id) const { return rewriter_.graph().values[id].rank; }

  bool WasChannelsLast(ValueId id) const {
    const Node* producer = rewriter_.Producer(id);
    return producer != nullptr && IsTranspose(*producer->op, producer->arguments, kToChannelsFirst);
  }

  // An op that reads only the shape of a transposed tensor does not need its elements moved.
  absl::StatusOr<Results> KeepWithoutNeedlessTransposes(Node node) {
    const OpSpec& op = *node.op;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      if (op.inputs[i].use != Use::kShape) continue;
      for (ValueId& id : std::get<ValueList>(node.arguments[i])) {
        const Node* producer = rewriter_.Producer(id);
        const OpSpec* shape_only =
            producer != nullptr ? FindBuiltInOp(producer->op->shape_only) : nullptr;
        if (shape_only == nullptr) continue;
        SKIFF_ASSIGN_OR_RETURN(const Results stand_in,
                               rewriter_.Emit(*shape_only, producer->arguments));
        id = stand_in[0][0];
      }
    }
    return rewriter_.Keep(std::move(node));
  }

  // If the node can and should run in channels-last, changes its attributes to suit, and returns
  // how many of its inputs must be transposed. Otherwise returns 0.
  size_t MoveToChannelsLast(const Node& node, Arguments& arguments) const {
    const OpSpec& op = *node.op;
    const auto is_image = [&](ValueId id) { return RankOf(id) == kImageRank; };
    const auto was_last = [&](ValueId id) { return WasChannelsLast(id); };
    for (const ValueList& ids : node.outputs) {
      if (!std::ranges::all_of(ids, is_image)) return 0;
    }
    // The rank of an element-wise result is known only if every input's is.
    if (op.body == Body::kElementwise) {
      return std::ranges::any_of(node.Uses(), was_last) ? op.inputs.size() : 0;
    }
    for (size_t i = 0; i < op.attrs.size(); ++i) {
      Argument& attr = arguments[op.inputs.size() + i];
      // The role promises a kernel that vectorises over channels, which repays a transpose.
      if (op.attrs[i].role == AttrRole::kLayout && AsText(attr) == "NCHW") {
        attr = std::string("NHWC");
        return 1;
      }
      if (op.attrs[i].role == AttrRole::kAxis) {
        const ValueList& x = node.input(0);
        const bool suits = std::ranges::all_of(x, is_image) && std::ranges::any_of(x, was_last);
        return suits && MoveAxes(attr, kToChannelsFirst) ? 1 : 0;
      }
    }
    return 0;
  }

  // An operand of lower rank is first given the leading axes that broadcasting implies.
  absl::StatusOr<ValueId> ToChannelsLast(ValueId id) {
    TakeReordered(0);
    if (const int rank = RankOf(id); rank != kUnknownRank && rank < kImageRank) {
      SKIFF_ASSIGN_OR_RETURN(
          const Results padded,
          rewriter_.Emit(kUnsqueezeOp, {ValueList{id}, Ints(kImageRank - rank, 0)}));
      id = padded[0][0];
    }
    return Transpose(id, kToChannelsLast);
  }

  static bool IsPermutation(IntList perm) {
    Ints axes(perm.size());
    std::iota(axes.begin(), axes.end(), 0);
    return std::ranges::is_permutation(perm, axes);
  }

  absl::StatusOr<ValueId> Transpose(ValueId id, IntList perm) {
    Ints merged(perm.begin(), perm.end());
    const Node* producer = rewriter_.Producer(id);
    const Ints* earlier =
        producer != nullptr ? PermutationOf(*producer->op, producer->arguments) : nullptr;
    if (earlier != nullptr && IsPermutation(perm) && IsPermutation(*earlier) &&
        earlier->size() == perm.size()) {
      for (int64_t& axis : merged) axis = (*earlier)[axis];
      id = producer->input(0)[0];
      TakeReordered(producer->origin.reordered_inputs);
      if (std::ranges::is_sorted(merged) && RankOf(id) == std::ssize(merged)) return id;
    }
    const auto [entry, is_new] = transposed_.try_emplace(std::pair(id, merged));
    if (is_new) {
      SKIFF_ASSIGN_OR_RETURN(const Results out,
                             rewriter_.Emit(kTransposeOp, {ValueList{id}, merged}));
      entry->second = out[0][0];
    }
    return entry->second;
  }

  Rewriter& rewriter_;
  absl::flat_hash_map<std::pair<ValueId, Ints>, ValueId> transposed_;
};

}  // namespace

absl::Status KeepChannelsLast(Graph& graph, const Target& target) {
  LoweringRewriter rewriter(graph, target);
  LayoutRewriter layout(rewriter);
  return rewriter.Apply([&](const Node& node) { return layout.Rewrite(node); });
}

}  // namespace skiff
