#ifndef SKIFF_BINDINGS_API_GRAPH_BUILDER_H_
#define SKIFF_BINDINGS_API_GRAPH_BUILDER_H_

#include "bindings/types.h"

namespace skiff::bindings {

NewGraphBuilder MakeGraphBuilder();
Tensor AddGraphInput(const GraphBuilder& graph, std::string name, DataType dtype, Ints shape);
TensorsByName AddGradients(const GraphBuilder& graph, const Tensor& loss, Tensors no_grad);
// Log messages go to the monitor.
NewModel BuildModel(const GraphBuilder& graph, Strings names, Tensors outputs, LoadOptions options,
                    OptionalMonitor monitor);
void FreeGraphBuilder(const GraphBuilder* graph);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_GRAPH_BUILDER_H_
