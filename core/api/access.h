// What the public classes hold, for the files of api/ alone.
#ifndef SKIFF_CORE_API_ACCESS_H_
#define SKIFF_CORE_API_ACCESS_H_

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <variant>

#include "core/base/holding.h"
#include "core/formats/common/model_source.h"
#include "core/runtime/session.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/graph_builder.h"
#include "skiff/model.h"
#include "skiff/tensor.h"

namespace skiff {

struct TensorAccess {
  using Recording = GraphBuilder::Recording;

  struct Symbol {
    std::shared_ptr<Recording> recording;
    ValueId id;
    DataType dtype;
  };

  // `dense` is in the memory of `device`, as its back end names it.
  static Tensor Wrap(DenseTensor dense, Place device = {});
  static Tensor Wrap(Symbol symbol);
  // These throw if the tensor is symbolic, and the second also unless it is on the CPU.
  static const DenseTensor& Anywhere(const Tensor& tensor);
  static const DenseTensor& Dense(const Tensor& tensor);
  // The tensor itself if it is on the CPU, and otherwise a copy there.
  static Tensor OnHost(const Tensor& tensor);
  // Null unless it is.
  static const Symbol* SymbolOf(const Tensor& tensor);
};

struct CompiledFunction {
  std::shared_ptr<const Session> session;
  std::vector<TensorInfo> inputs;
  // Shared with results, which may outlive the model.
  std::shared_ptr<const std::vector<TensorInfo>> outputs;
  // Gives the unlowered graph, whether it was loaded or built. Null without `keep_source`.
  std::function<absl::StatusOr<Graph>()> graph_source;
  // Those that it was loaded from, or that the models which it calls were.
  std::set<os::FileIdentity> source_files = {};
  // As ClassCountOf gives it.
  std::optional<int64_t> class_count = {};
};

struct ModelAccess {
  // What the functions of one model have in common.
  struct Shared {
    // In the order of `contents->functions`.
    std::vector<CompiledFunction> functions;
    std::shared_ptr<const ModelContents> contents;
    // Null for a model that was built, and without `keep_source`.
    std::shared_ptr<const ModelSource> source;
    // Without their log.
    LoadOptions options = {};
    // Counts what `source` and `contents` keep. Whoever keeps those, or copies of them, shares it.
    std::shared_ptr<const Holding> holding = nullptr;
  };

  static const CompiledFunction& FunctionOf(const Model& model);

  // A model that runs the first function.
  static Model Wrap(Shared shared);
  static Model Compile(Graph graph, const LoadOptions& options,
                       std::set<os::FileIdentity> source_files = {});
  static absl::StatusOr<Shared> Compile(ModelSource::Loaded loaded, const LoadOptions& options,
                                        std::shared_ptr<const Holding> holding);
};

struct Model::Impl {
  const CompiledFunction& function() const { return shared->functions[position]; }

  std::shared_ptr<const ModelAccess::Shared> shared;
  size_t position = 0;
  // What takes the place of weights when the model is run. Empty, or one of them is symbolic.
  std::map<std::string, Tensor> stand_ins = {};
};

inline const CompiledFunction& ModelAccess::FunctionOf(const Model& model) {
  return model.impl_->function();
}

// Runs a session on tensors that may be anywhere.
std::vector<Tensor> RunSession(const Session& session, absl::Span<const Tensor> inputs,
                               const RunOptions& options);

// Throws unless `dtype` is one of the enumerators.
void CheckDataType(DataType dtype);

}  // namespace skiff

#endif  // SKIFF_CORE_API_ACCESS_H_
