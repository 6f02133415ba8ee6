#ifndef SKIFF_CORE_GRAPH_CALL_FRAME_H_
#define SKIFF_CORE_GRAPH_CALL_FRAME_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/graph/graph.h"
#include "core/ops/op_call.h"

namespace skiff {

// The storage behind an OpCall. Binding node after node to one frame allocates nothing.
class CallFrame {
 public:
  using Lookup = absl::FunctionRef<TensorView(ValueId)>;

  // Gathers the node's inputs and reads any attributes that are tensors. The outputs get their
  // dtypes, but no shapes and no memory.
  absl::Status Bind(const Graph& graph, const Node& node, Lookup lookup);

  OpCall& call() { return call_; }
  // All the tensors of all the inputs, and of all the outputs, in order.
  absl::Span<TensorView> inputs() { return absl::MakeSpan(inputs_); }
  MutableTensorList outputs() { return absl::MakeSpan(outputs_); }

  // "float32[2, 3], float32[3]".
  std::string DescribeInputs() const;
  std::string DescribeOutputs() const;

  // The node's origin in the model, and the shapes that it was given, as the model has them.
  std::string Describe(const Node& node) const;
  // The node's `failure` after that description, and in the same terms.
  absl::Status Explain(const absl::Status& failure, const Node& node) const;

 private:
  OpCall call_;
  std::vector<TensorView> inputs_;
  std::vector<MutableTensorView> outputs_;
  std::vector<TensorList> input_lists_;
  std::vector<MutableTensorList> output_lists_;
  std::vector<Argument> attrs_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_CALL_FRAME_H_
