#ifndef SKIFF_CORE_API_RECORDING_H_
#define SKIFF_CORE_API_RECORDING_H_

#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/api/access.h"
#include "core/api/op_functions.h"
#include "core/base/holding.h"
#include "core/graph/footprint.h"

namespace skiff {

// The graph behind a GraphBuilder and its symbolic tensors. Thread-safe. Each function throws, and
// then has added no node.
class GraphBuilder::Recording : public std::enable_shared_from_this<Recording> {
 public:
  // The recording of the first symbolic tensor, or null if none is.
  static Recording* Of(absl::Span<const Tensor> tensors);

  Tensor AddInput(const std::string& name, DataType dtype, const std::vector<int64_t>& shape);
  std::vector<std::vector<Tensor>> AddOp(const OpSpec& op,
                                         absl::Span<const NamedArgument> arguments);
  std::vector<Tensor> AddCall(const CompiledFunction& function, absl::Span<const Tensor> inputs);
  // Adds the function's own ops, with these tensors in the place of its weights of those names.
  std::vector<Tensor> AddOpsOf(const CompiledFunction& function, absl::Span<const Tensor> inputs,
                               const std::map<std::string, Tensor>& weights);
  std::map<std::string, Tensor> AddGradients(const Tensor& loss, absl::Span<const Tensor> no_grad);
  // A copy of the graph, with these outputs.
  Graph Finish(const std::vector<std::pair<std::string, Tensor>>& outputs);
  // Those of all the functions that were added.
  std::set<os::FileIdentity> source_files();

 private:
  ValueId ValueOf(const Tensor& tensor);
  ValueList ArgumentsFor(const Session& callee, absl::Span<const Tensor> inputs);
  // Takes back the nodes that `append` added, if it fails.
  ValueList AllOrNothing(absl::FunctionRef<absl::StatusOr<ValueList>()> append);
  std::vector<Tensor> SymbolsOf(const ValueList& ids);
  Origin NextOrigin(std::string_view label) const;

  std::mutex mutex_;
  Graph graph_;
  Holding holding_{FootprintOf(graph_)};
  std::set<os::FileIdentity> source_files_;
};

using Recording = TensorAccess::Recording;

}  // namespace skiff

#endif  // SKIFF_CORE_API_RECORDING_H_
