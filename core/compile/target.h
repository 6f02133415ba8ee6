#ifndef SKIFF_CORE_COMPILE_TARGET_H_
#define SKIFF_CORE_COMPILE_TARGET_H_

#include <memory>

#include "core/backends/backends.h"
#include "core/graph/graph.h"

namespace skiff {

// What a graph is compiled for.
struct Target {
  bool is_host() const { return backend == &HostBackend(); }

  // The device, and the instruction set that its kernels use.
  const Backend* backend = &HostBackend();
  // float32 by default.
  Precision precision = {};
};

// The back end's kernel for a node's op and dtypes, or null. The op is not a view.
std::unique_ptr<const Kernel> FindKernel(const Backend& backend, const Graph& graph,
                                         const Node& node);

// The same, for a node that cannot do without one.
absl::StatusOr<std::unique_ptr<const Kernel>> BindKernel(const Target& target, const Graph& graph,
                                                         const Node& node);

// The node's inputs that a kernel may pack, and whether all of those are constants.
ValueList PackedInputs(const Node& node);
bool HasConstantWeights(const Graph& graph, const Node& node);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_TARGET_H_
