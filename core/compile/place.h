#ifndef SKIFF_CORE_COMPILE_PLACE_H_
#define SKIFF_CORE_COMPILE_PLACE_H_

#include <vector>

#include "core/backends/cuda/kernel_registry.h"
#include "core/graph/graph.h"

namespace skiff {

// Decides which nodes of a graph run on a GPU. Whatever follows from the inputs' elements goes
// there if it has a kernel, as do float matrices made from nothing. Arithmetic on shapes stays on
// the host, so no op waits for the card to learn a size.
class Placement {
 public:
  // `data_inputs` says, for each input of the graph, whether it is more than a size or a counter.
  Placement(const Graph& graph, const std::vector<bool>& data_inputs);

  // Null if the node runs on the host. Call this for each node, in order.
  const CudaKernelEntry* Place(const Node& node);

  // The `data_inputs` of a body that takes these values.
  std::vector<bool> DataAmong(const ValueList& arguments) const;

 private:
  const CudaKernelEntry* KernelFor(const Node& node) const;

  const Graph& graph_;
  // By ValueId.
  std::vector<bool> is_data_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_PLACE_H_
