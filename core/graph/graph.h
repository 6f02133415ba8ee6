// The IR of a function: ops in execution order, over values that are each written
// once.
#ifndef SKIFF_CORE_GRAPH_GRAPH_H_
#define SKIFF_CORE_GRAPH_GRAPH_H_

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ops/op_spec.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/place.h"

namespace skiff {

// What is known of a tensor before the graph runs.
struct Value {
  DataType dtype = DataType::kFloat32;
  int rank = kUnknownRank;
  std::optional<DenseTensor> constant = {};
  // Only if it follows from constants and ranks alone, as in arithmetic on sizes.
  std::optional<Shape> proven_shape = {};
  // True if the value stands for a variable on a path that never writes it.
  bool is_undefined = false;

  // What a file says of the value, for saving. Only a weight has a name.
  std::string name = {};
  std::optional<Ints> declared_shape = {};
};

// An op's inputs and then its attributes, in the schema's order.
using Arguments = std::vector<Argument>;

// The tensors of each output of an op.
using Results = std::vector<ValueList>;

// Says which op of the user's a node stands for.
struct Origin {
  // The op as it was written, with any that were fused into it: "conv2d+batch_norm".
  std::string label;
  // "op 12, which writes 'conv2d_3.tmp_0'"; may be empty.
  std::string location = {};
  // A bit for each of the node's inputs whose images the model has channels-first, and the node
  // takes channels-last.
  uint32_t reordered_inputs = 0;

  std::string ToString() const { return location.empty() ? label : label + " (" + location + ")"; }
};

// A function that is already compiled. Only the runtime can look inside.
class Callee;

struct Node;

// An input or output of a graph.
struct Port {
  std::string name;
  // The shape as the model declares it, with -1 for a size that varies.
  Ints shape;
  ValueId value = 0;
  // The number of ports after this one that hold its offsets, one for each level of LoD.
  int lod_level = 0;
};

struct Graph {
  ValueId AddValue(DataType dtype, int rank);
  ValueId AddConstant(DenseTensor tensor);
  // Null unless the value is a constant.
  const DenseTensor* constant(ValueId id) const {
    const std::optional<DenseTensor>& tensor = values[id].constant;
    return tensor ? &*tensor : nullptr;
  }

  // Nothing unless it is the same in every run.
  std::optional<Shape> ShapeOf(ValueId id) const;

  // How often each value is read, by nodes and as an output of the graph.
  std::vector<int> CountUses() const;
  bool HasSideEffects() const;

  // A deque, so that references to values survive the adding of more.
  std::deque<Value> values;
  std::vector<Node> nodes;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // The bytes that constant folding may still make. Past them, ops are left to the run.
  int64_t folding_budget = 0;
};

// The ops of control flow have no schemas, and passes leave them as they are. Each has one output,
// a list of any tensors.
//
// Runs a Callee on its one list of inputs.
extern const OpSpec kCallOp;
// Takes a condition, and a list of arguments for each of two bodies. Runs the first if it holds.
extern const OpSpec kIfOp;
// Takes a condition, and a list of arguments for its one body. That gives the next condition, and
// then new values for the first of its arguments; the last of those are the results.
extern const OpSpec kWhileOp;

// The copies between the host and a device, which have no schemas either. Each passes its one
// tensor on as it is if that is already there.
extern const OpSpec kUploadOp;
extern const OpSpec kDownloadOp;

struct Node {
  // Every input is a ValueList, which is empty if the input is absent.
  const ValueList& input(size_t index) const { return std::get<ValueList>(arguments[index]); }
  absl::Span<const Argument> attrs() const {
    return absl::MakeConstSpan(arguments).subspan(op->inputs.size());
  }
  // The op must have an input or attribute of that name.
  Argument& argument(std::string_view name);
  const Argument& argument(std::string_view name) const;

  // The first tensor of the first output.
  ValueId output() const { return outputs[0][0]; }
  // Every tensor that the node reads, those in attributes included, with repeats.
  ValueList Uses() const;
  bool HasTensorAttrs() const;
  bool is_control_flow() const { return op == &kCallOp || op == &kIfOp || op == &kWhileOp; }

  const OpSpec* op = nullptr;
  Arguments arguments;
  Results outputs;
  Origin origin;
  // Set if the op is kCallOp.
  std::shared_ptr<const Callee> callee = nullptr;
  // The bodies of a branch or a loop, until a plan takes them.
  std::vector<Graph> bodies = {};
  // True if the op has side effects, or any op within its bodies or its callee does.
  bool has_side_effects = false;
  // Gives the graph of `callee` as it was before lowering. Null if its model kept no source.
  std::function<absl::StatusOr<Graph>()> callee_source = nullptr;
  // Where the node runs, once the graph has been placed.
  Place device = {};
};

// Drops the nodes and frees the constants that no output and no side effect needs.
void RemoveDeadCode(Graph& graph);

// Enough to widen, rescale and rearrange weights of so many bytes, and no way to fill memory from a
// small file.
constexpr int64_t FoldingBudgetFor(int64_t weight_bytes) { return (64 << 20) + 32 * weight_bytes; }

// The number of tensors in each output.
Shape CountsOf(const Node& node);

// The position in Arguments of an input or attribute, or kAbsent.
int ArgumentIndex(const OpSpec& op, std::string_view name);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_GRAPH_H_
