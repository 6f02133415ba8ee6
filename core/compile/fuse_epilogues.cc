#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/backends/common/epilogue.h"
#include "core/base/status.h"
#include "core/compile/optimise.h"
#include "core/compile/ramp.h"
#include "core/graph/graph_environment.h"
#include "core/ops/epilogue_arguments.h"

namespace skiff {
namespace {

using epilogue::kBias;
using epilogue::kGain;
using epilogue::kRamp;
using epilogue::kResidual;
using epilogue::kTail;
using epilogue::kTailAttrs;

// An attempt to fold `follower`, an element-wise node, into `head`, which writes an input of it.
// A Fold function that does not succeed changes nothing.
class Fusion {
 public:
  Fusion(Graph& graph, Node& head, const Node& follower, const Expression& formula,
         int64_t channels)
      : graph_(graph), head_(head), follower_(follower), formula_(formula), channels_(channels) {}

  absl::StatusOr<bool> Try() {
    if (Has(kTail)) return false;
    if (!Has(kRamp) && !Has(kResidual)) {
      SKIFF_ASSIGN_OR_RETURN(const bool folded, FoldAffine());
      if (folded || FoldResidual()) return true;
    }
    SKIFF_ASSIGN_OR_RETURN(Epilogue fused, ReadEpilogue());
    if (!FoldRamp(fused) && !FoldTail(fused)) return false;
    WriteEpilogue(fused);
    return true;
  }

 private:
  bool Has(std::string_view argument) const { return IsTruthy(head_.argument(argument)); }

  absl::StatusOr<Epilogue> ReadEpilogue() const {
    return Epilogue::Decode(std::get<Floats>(head_.argument(kRamp)),
                            std::get<std::string>(head_.argument(kTail)),
                            std::get<Floats>(head_.argument(kTailAttrs)));
  }

  void WriteEpilogue(const Epilogue& fused) {
    Epilogue::Attributes attributes = fused.Encode();
    head_.argument(kRamp) = std::move(attributes.ramp);
    head_.argument(kTail) = std::move(attributes.tail);
    head_.argument(kTailAttrs) = std::move(attributes.tail_attrs);
  }

  // Whether the follower's other inputs are constants that vary along the last axis at most, with
  // `count` elements or one, and that leave the result's rank alone.
  bool OthersAreConstants(int64_t count) const {
    const int rank = std::max(graph_.values[head_.output()].rank, 1);
    return std::ranges::all_of(follower_.Uses(), [&](ValueId id) {
      const DenseTensor* constant = graph_.constant(id);
      if (constant == nullptr) return id == head_.output();
      const bool per_channel =
          constant->size() == count && constant->rank() > 0 && constant->dim(-1) == count;
      return constant->rank() <= rank && constant->dtype() == DataType::kFloat32 &&
             (constant->size() == 1 || per_channel);
    });
  }

  // The elements of a constant; none for the head's result.
  absl::Span<const float> ElementsOf(const ValueList& ids) const {
    const DenseTensor* constant = ids.empty() ? nullptr : graph_.constant(ids[0]);
    return constant == nullptr ? absl::Span<const float>()
                               : absl::MakeSpan(constant->data<float>(), constant->size());
  }

  // The follower as a function of one channel of the head's, which has so far gone through `ramp`.
  std::optional<Ramp> FollowerAsRamp(const Ramp& ramp, int64_t channel) {
    for (size_t i = operands_.size(); i < follower_.op->inputs.size(); ++i) {
      operands_.push_back(ElementsOf(follower_.input(i)));
    }
    absl::InlinedVector<Ramp, 3> inputs;
    for (const absl::Span<const float> elements : operands_) {
      inputs.push_back(
          elements.empty() ? ramp : Ramp::Constant(elements[elements.size() > 1 ? channel : 0]));
    }
    return AsRamp(follower_, formula_, inputs);
  }

  absl::StatusOr<bool> FoldAffine() {
    for (const std::string_view name : {kGain, kBias}) {
      for (const ValueId id : std::get<ValueList>(head_.argument(name))) {
        if (graph_.constant(id) == nullptr || graph_.constant(id)->size() != channels_)
          return false;
      }
    }
    if (!OthersAreConstants(channels_)) return false;
    std::vector<float> gain(channels_);
    std::vector<float> bias(channels_);
    const auto old_gain = ElementsOf(std::get<ValueList>(head_.argument(kGain)));
    const auto old_bias = ElementsOf(std::get<ValueList>(head_.argument(kBias)));
    const bool varies = !OthersAreConstants(1);
    std::optional<Ramp> ramp;
    for (int64_t c = 0; c < channels_; ++c) {
      if (c == 0 || varies) ramp = FollowerAsRamp({}, c);
      if (!ramp || ramp->form != RampForm::kAffine) return false;
      gain[c] = static_cast<float>(ramp->slope * (old_gain.empty() ? 1 : old_gain[c]));
      bias[c] =
          static_cast<float>(ramp->slope * (old_bias.empty() ? 0 : old_bias[c]) + ramp->offset);
    }
    SKIFF_ASSIGN_OR_RETURN(DenseTensor gains, DenseTensor::Vector<float>(gain));
    SKIFF_ASSIGN_OR_RETURN(DenseTensor biases, DenseTensor::Vector<float>(bias));
    head_.argument(kGain) = ValueList{graph_.AddConstant(std::move(gains))};
    head_.argument(kBias) = ValueList{graph_.AddConstant(std::move(biases))};
    return true;
  }

  bool FoldResidual() {
    const auto is_input = [&](const Expression& operand) {
      return operand.kind == Expression::Kind::kName &&
             IndexOf(follower_.op->inputs, operand.name) != kAbsent;
    };
    const ValueList uses = follower_.Uses();
    if (uses.size() != 2 || uses[0] == uses[1] || !formula_.Is("+", 2) ||
        !std::ranges::all_of(formula_.operands, is_input) ||
        formula_.operands[0].name == formula_.operands[1].name) {
      return false;
    }
    head_.argument(kResidual) = ValueList{uses[0] == head_.output() ? uses[1] : uses[0]};
    if (follower_.origin.reordered_inputs != 0) {
      head_.origin.reordered_inputs |= 1U << ArgumentIndex(*head_.op, kResidual);
    }
    return true;
  }

  bool FoldRamp(Epilogue& fused) {
    if (!OthersAreConstants(1)) return false;
    const std::optional<Ramp> ramp = FollowerAsRamp(fused.ramp, 0);
    if (!ramp || ramp->form == RampForm::kConstant) return false;
    fused.ramp = *ramp;
    return true;
  }

  bool FoldTail(Epilogue& fused) const {
    if (!Epilogue::CanEndWith(*follower_.op)) return false;
    fused.tail = follower_.op;
    for (const Argument& attr : follower_.attrs()) {
      fused.tail_attrs.push_back(FormulaValue(attr).real());
    }
    return true;
  }

  Graph& graph_;
  Node& head_;
  const Node& follower_;
  const Expression& formula_;
  int64_t channels_;
  absl::InlinedVector<absl::Span<const float>, 3> operands_;
};

// The size of the axis that a node's epilogue runs over; 0 if it has none, or it is not known.
int64_t EpilogueChannels(Graph& graph, const Node& node) {
  if (node.op->epilogue_channels.empty()) return 0;
  if (graph.values[node.output()].dtype != DataType::kFloat32) return 0;
  GraphEnvironment scope(graph);
  scope.DefineArguments(*node.op, node.arguments);
  const Argument channels = Evaluate(node.op->epilogue_channels, scope).value_or(Argument());
  // Each channel has a weight. A larger count comes of a wrong attribute, which binding reports.
  const int64_t count = AsNumber(channels).value_or(0).integer();
  const auto has_as_many = [&](ValueId id) {
    return graph.constant(id) != nullptr && graph.constant(id)->size() >= count;
  };
  return std::ranges::any_of(node.Uses(), has_as_many) ? count : 0;
}

struct Head {
  size_t position;
  int64_t channels;
};

}  // namespace

absl::Status FuseEpilogues(Graph& graph) {
  const std::vector<int> use_counts = graph.CountUses();
  absl::flat_hash_map<ValueId, Head> heads;
  for (size_t position = 0; position < graph.nodes.size(); ++position) {
    Node& node = graph.nodes[position];
    if (node.is_control_flow()) continue;
    if (const int64_t channels = EpilogueChannels(graph, node); channels > 0) {
      heads[node.output()] = {position, channels};
    }
    if (node.op->body != Body::kElementwise || node.HasTensorAttrs() ||
        graph.values[node.output()].dtype != DataType::kFloat32) {
      continue;
    }
    const ValueList uses = node.Uses();
    for (const ValueId id : uses) {
      if (!heads.contains(id) || use_counts[id] != std::ranges::count(uses, id)) continue;
      const Head found = heads[id];
      Node& head = graph.nodes[found.position];
      SKIFF_ASSIGN_OR_RETURN(const Expression* formula, SchemaExpression(node.op->formula));
      SKIFF_ASSIGN_OR_RETURN(const bool fused,
                             Fusion(graph, head, node, *formula, found.channels).Try());
      if (!fused) continue;
      // The head moves to the follower's position, where any residual has been computed.
      head.origin.label += "+" + node.origin.label;
      head.outputs = node.outputs;
      node = std::exchange(head, Node());
      heads[node.output()] = {position, found.channels};
      break;
    }
  }
  RemoveDeadCode(graph);  // The emptied nodes have no outputs, so they go too.
  return absl::OkStatus();
}

}  // namespace skiff
