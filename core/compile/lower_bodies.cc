#include "core/compile/lower_bodies.h"

#include <utility>

#include "core/base/status.h"
#include "core/compile/lower.h"

namespace skiff {
namespace {

// The first `carried` inputs change between iterations, so nothing is assumed of them.
void Specialize(Graph& body, ValueList& arguments, size_t carried, const Graph& outer) {
  size_t kept = carried;
  for (size_t i = carried; i < arguments.size(); ++i) {
    const Value& argument = outer.values[arguments[i]];
    body.values[body.inputs[i].value] = argument;
    if (argument.constant) continue;
    arguments[kept] = arguments[i];
    std::swap(body.inputs[kept++], body.inputs[i]);
  }
  arguments.resize(kept);
  body.inputs.resize(kept);
}

// An undefined result may have any rank, so it takes that of the other branch.
absl::StatusOr<int> CommonRank(Graph& yes, Graph& no, size_t position) {
  for (auto [body, other] : {std::pair(&yes, &no), std::pair(&no, &yes)}) {
    ValueId& id = body->outputs[position].value;
    const Value& model = other->values[other->outputs[position].value];
    if (!body->values[id].is_undefined || model.rank == kUnknownRank) continue;
    SKIFF_ASSIGN_OR_RETURN(DenseTensor zeros,
                           DenseTensor::Zeros(model.dtype, Shape(model.rank, 0)));
    id = body->AddConstant(std::move(zeros));
  }
  const int rank = yes.values[yes.outputs[position].value].rank;
  return rank == no.values[no.outputs[position].value].rank ? rank : kUnknownRank;
}

}  // namespace

absl::Status LowerBodies(Graph& graph, Node& node, const Target& target) {
  const ValueList& results = node.outputs[0];
  for (size_t i = 0; i < node.bodies.size(); ++i) {
    Graph& body = node.bodies[i];
    Specialize(body, std::get<ValueList>(node.arguments[1 + i]),
               node.op == &kWhileOp ? results.size() : 0, graph);
    body.folding_budget = graph.folding_budget;
    SKIFF_RETURN_IF_ERROR(Lower(body, target));
    graph.folding_budget = std::exchange(body.folding_budget, 0);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    int& rank = graph.values[results[i]].rank;
    if (node.op == &kIfOp) {
      SKIFF_ASSIGN_OR_RETURN(rank, CommonRank(node.bodies[0], node.bodies[1], i));
    } else {
      const Graph& body = node.bodies[0];
      const int last = body.values[body.outputs[1 + i].value].rank;
      rank = last == graph.values[node.input(1)[i]].rank ? last : kUnknownRank;
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
