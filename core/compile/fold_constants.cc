#include "core/compile/fold_constants.h"

#include <algorithm>
#include <utility>

#include "core/base/os.h"
#include "core/compile/target.h"
#include "core/device/cpu_context.h"
#include "core/device/processor.h"
#include "core/graph/call_frame.h"
#include "core/graph/shape_inference.h"

namespace skiff {
namespace {

constexpr int64_t kMostBytesFromNothing = 4 << 20;

int64_t TotalBytes(const auto& views) {
  int64_t bytes = 0;
  for (const TensorView& view : views) bytes = std::min(bytes + view.byte_size(), kMaxElements);
  return bytes;
}

bool ReadsWhatIsKnown(const Graph& graph, const Node& node) {
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
    const bool reads_shape = i < node.op->inputs.size() && node.op->inputs[i].use == Use::kShape;
    const auto is_known = [&](ValueId id) {
      return reads_shape ? graph.ShapeOf(id).has_value() : graph.constant(id) != nullptr;
    };
    if (ids != nullptr && !std::ranges::all_of(*ids, is_known)) return false;
  }
  return true;
}

absl::StatusOr<std::vector<DenseTensor>> Compute(const Graph& graph, const Node& node,
                                                 CallFrame& frame) {
  std::vector<DenseTensor> results;
  if (node.op->view_of != kAbsent) {
    results.push_back(*graph.constant(node.input(node.op->view_of)[0]));
    results[0].set_shape(frame.outputs()[0].shape());
    return results;
  }
  for (MutableTensorView& output : frame.outputs()) {
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor,
                           DenseTensor::Allocate(output.dtype(), output.shape()));
    output = results.emplace_back(std::move(tensor));
  }
  SKIFF_ASSIGN_OR_RETURN(const auto kernel, BindKernel(Target(), graph, node));
  MemoryBudget budget(os::UsableMemoryBytes());
  CpuContext context(SharedThreadPool(), /*threads=*/1, budget);
  SKIFF_RETURN_IF_ERROR(kernel->Run({context}, frame.call()));
  return results;
}

}  // namespace

absl::StatusOr<bool> FoldConstants(Graph& graph, const Node& node) {
  const OpSpec& op = *node.op;
  if (op.random || op.side_effects || op.data_dependent_shape || !ReadsWhatIsKnown(graph, node)) {
    return false;
  }
  CallFrame frame;
  SKIFF_RETURN_IF_ERROR(frame.Bind(graph, node, [&](ValueId id) { return ViewAtLoad(graph, id); }));
  SKIFF_RETURN_IF_ERROR(InferShapes(op, frame.call()));
  const int64_t bytes = op.view_of == kAbsent ? TotalBytes(frame.outputs()) : 0;
  if (bytes >
      std::min(4 * TotalBytes(frame.inputs()) + kMostBytesFromNothing, graph.folding_budget)) {
    return false;
  }
  graph.folding_budget -= bytes;
  SKIFF_ASSIGN_OR_RETURN(std::vector<DenseTensor> results, Compute(graph, node, frame));
  auto result = results.begin();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      graph.values[id].rank = result->rank();
      graph.values[id].constant = std::move(*result++);
    }
  }
  return true;
}

}  // namespace skiff
