#ifndef SKIFF_GRAPH_BUILDER_H_
#define SKIFF_GRAPH_BUILDER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "skiff/export.h"
#include "skiff/model.h"
#include "skiff/tensor.h"

namespace skiff {

// Makes a Model from calls of op functions and of other models:
//
//   GraphBuilder graph;
//   const Tensor bytes = graph.Input("bytes", DataType::kUint8, {-1, 1, 8, 8});
//   const Tensor image = ops::Scale(ops::Cast(bytes, DataType::kFloat32), {.scale = 1 / 255.0});
//   const Model model = graph.Build({{"scores", classifier.Run({image})[0]}});
//
// A call with a symbolic tensor among its arguments is recorded instead of run, and its results are
// symbolic. Any ordinary tensor in such a call is copied into the graph, as a constant. A model
// that is called keeps its own options and shares its weights.
//
// Copies of a builder share one graph, which any number of threads may add to.
class SKIFF_API GraphBuilder {
 public:
  GraphBuilder();
  // There are no moves, so that no builder is ever without a graph.
  GraphBuilder(const GraphBuilder&) = default;
  GraphBuilder& operator=(const GraphBuilder&) = default;

  // Adds an input, after any others. Runs must keep to its dtype and rank; its sizes are hints,
  // with -1 for one that varies. Throws kInvalidArgument if the name is empty or taken.
  Tensor Input(const std::string& name, DataType dtype, const std::vector<int64_t>& shape);

  // Adds the gradient of `loss`, summed over its elements, by each float input, and returns those
  // under the inputs' names. An input in `no_grad` gets none, and nothing flows back through any
  // other tensor there. Throws kUnimplemented, listing every op on the way that has no gradient.
  //
  // The gradient passes through the models that the graph calls. To train one, make inputs of its
  // weights with Model::WithParameters.
  std::map<std::string, Tensor> Backward(const Tensor& loss,
                                         const std::vector<Tensor>& no_grad = {});

  // A model with all the inputs so far and these outputs. The builder can go on to build others.
  Model Build(const std::vector<std::pair<std::string, Tensor>>& outputs,
              const LoadOptions& options = {}) const;

 private:
  friend struct TensorAccess;
  class Recording;

  std::shared_ptr<Recording> recording_;
};

}  // namespace skiff

#endif  // SKIFF_GRAPH_BUILDER_H_
