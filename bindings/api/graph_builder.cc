#include "bindings/api/graph_builder.h"

#include <utility>

namespace skiff::bindings {

NewGraphBuilder MakeGraphBuilder() { return std::make_unique<GraphBuilder>(); }

Tensor AddGraphInput(const GraphBuilder& graph, std::string name, DataType dtype, Ints shape) {
  return GraphBuilder(graph).Input(name, dtype, shape);  // Copies share one graph.
}

TensorsByName AddGradients(const GraphBuilder& graph, const Tensor& loss, Tensors no_grad) {
  return GraphBuilder(graph).Backward(loss, no_grad);
}

NewModel BuildModel(const GraphBuilder& graph, Strings names, Tensors outputs, LoadOptions options,
                    OptionalMonitor monitor) {
  std::vector<std::pair<std::string, Tensor>> named;
  named.reserve(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) named.emplace_back(names.at(i), outputs[i]);
  options.log = LogTo(monitor);
  return std::make_unique<Model>(graph.Build(named, options));
}

void FreeGraphBuilder(const GraphBuilder* graph) { delete graph; }

}  // namespace skiff::bindings
