#ifndef SKIFF_CORE_FORMATS_ONNX_GRAPH_MAKER_H_
#define SKIFF_CORE_FORMATS_ONNX_GRAPH_MAKER_H_

#include <initializer_list>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/formats/common/constant_folder.h"
#include "core/graph/widener.h"

namespace skiff::onnx {

// A graph under construction: a model's, or the body of a loop or a branch.
//
// ONNX passes as tensors much that ops need as attributes, and computes those with further ops. So
// arithmetic on constants is done at once, and internal composites, which adapt ONNX's conventions,
// are inlined. The stages that follow then see the same ops as in a Paddle program.
class GraphMaker {
 public:
  GraphMaker(ConstantFolder fold, int64_t& folding_budget)
      : fold_(fold), folding_budget_(folding_budget) {}
  // An empty graph within this one.
  GraphMaker Body() const { return {fold_, folding_budget_}; }
  GraphMaker(const GraphMaker&) = delete;
  GraphMaker& operator=(const GraphMaker&) = delete;

  Graph& graph() { return graph_; }
  // What the nodes that are emitted next stand for.
  Origin& origin() { return origin_; }

  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments);
  OpEmitter emitter() { return std::bind_front(&GraphMaker::Emit, this); }
  // Emits a load-time expression that gives one tensor.
  absl::StatusOr<ValueId> Compute(
      std::string_view expression,
      std::initializer_list<std::pair<std::string_view, Argument>> names = {});

  // For a body: its own value for one of the graph around it.
  ValueId Capture(const Graph& outer, ValueId id);
  // Makes the captured values the graph's last inputs, and returns what must be passed for them.
  ValueList AddCapturesAsInputs();

 private:
  absl::StatusOr<Results> EmitAsItIs(const OpSpec& op, Arguments arguments);
  bool TryToFold(const Node& node);

  ConstantFolder fold_;
  int64_t& folding_budget_;
  Graph graph_;
  Widener widener_{graph_, Widener::Reach::kAll};
  Origin origin_;
  // From the outer value to the inner one, and those of the former that are no constants, in order.
  absl::flat_hash_map<ValueId, ValueId> captures_;
  ValueList arguments_;
};

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_GRAPH_MAKER_H_
