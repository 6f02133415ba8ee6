#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/api/scope_op.h"
#include "core/compile/compile.h"
#include "core/graph/shape_inference.h"
#include "core/tensor/lod.h"

namespace skiff {
namespace {

// What compiling depends on: a device, and each input's dtype, rank and levels of LoD.
using Signature = std::vector<int>;

Signature SignatureOf(const std::vector<Tensor>& tensors, Place device) {
  Signature signature = {static_cast<int>(device.kind), device.index};
  for (const Tensor& tensor : tensors) {
    signature.insert(signature.end(), {static_cast<int>(tensor.dtype()), tensor.rank(),
                                       static_cast<int>(tensor.lod().size())});
  }
  return signature;
}

// Entries are never removed, so references to them stay valid.
template <class Entry>
class Cache {
 public:
  const Entry& Get(Signature signature, absl::FunctionRef<Entry()> make) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(signature); found != entries_.end()) return found->second;
    return entries_.emplace(std::move(signature), make()).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<Signature, Entry> entries_;
};

Inputs ByPosition(const std::vector<Tensor>& tensors) {
  Inputs inputs;
  for (const Tensor& tensor : tensors) inputs.Add(tensor);
  return inputs;
}

Model Compile(Graph graph, Place device) {
  return ModelAccess::Compile(std::move(graph), {.device = device, .keep_source = false});
}

// A view for each input port: the tensors, each followed by its offsets.
std::vector<TensorView> PortsOf(const std::vector<Tensor>& tensors) {
  std::vector<TensorView> views;
  for (const Tensor& tensor : tensors) {
    views.push_back(TensorAccess::Anywhere(tensor));
    for (const Ints& offsets : tensor.lod()) {
      views.emplace_back(DataType::kInt64, Shape{std::ssize(offsets)}, offsets.data());
    }
  }
  return views;
}

std::vector<TensorInfo> InfosOf(const std::vector<Port>& ports, TensorList views) {
  std::vector<TensorInfo> infos;
  for (size_t i = 0; i < ports.size(); i += 1 + ports[i].lod_level) {
    Lod lod;
    for (const TensorView& offsets : views.subspan(i + 1, ports[i].lod_level)) {
      lod.emplace_back(offsets.data<int64_t>(), offsets.data<int64_t>() + offsets.size());
    }
    const int lod_level = CheckLod(lod, views[i]).ok() ? ports[i].lod_level : 0;
    infos.push_back(InfoOf(ports[i].name, views[i], lod_level));
  }
  return infos;
}

class CompiledOp : public ScopeOp {
 public:
  explicit CompiledOp(const DescribedOp& described) : described_(described) {}

  std::vector<TensorInfo> InferShapes(const Scope& scope) const override {
    const std::vector<Tensor> tensors = Read(scope);
    Place device;
    for (const Tensor& tensor : tensors) {
      if (device == Place()) device = tensor.device();
    }
    const ShapeFinder& finder = finders_.Get(SignatureOf(tensors, device),
                                             [&] { return MakeShapeFinder(tensors, device); });
    std::optional<Outputs> computed;
    std::vector<TensorView> deciding;
    if (finder.deciding) {
      computed = finder.deciding->Run(ByPosition(tensors));
      for (const Tensor& tensor : *computed) deciding.push_back(TensorAccess::Dense(tensor));
    }
    return InfosOf(finder.lowered.outputs,
                   ValueOrThrow(InferOutputShapes(finder.lowered, PortsOf(tensors), deciding)));
  }

  std::vector<Variable> Run(const Scope& scope, Place device) const override {
    const std::vector<Tensor> tensors = Read(scope);
    const Model& model = models_.Get(SignatureOf(tensors, device),
                                     [&] { return Compile(GraphFor(tensors), device); });
    const Outputs outputs = model.Run(ByPosition(tensors), {.output_device = device});
    return {outputs.begin(), outputs.end()};
  }

 private:
  struct ShapeFinder {
    Graph lowered;
    // Computes the values that decide shapes, if there are any.
    std::optional<Model> deciding = {};
  };

  std::vector<Tensor> Read(const Scope& scope) const {
    std::vector<Tensor> tensors;
    tensors.reserve(described_.reads().size());
    for (const std::string& name : described_.reads()) {
      tensors.push_back(InputTensor(described_, scope, name));
    }
    return tensors;
  }

  Graph GraphFor(const std::vector<Tensor>& tensors) const {
    std::vector<TensorInfo> infos;
    infos.reserve(tensors.size());
    for (size_t i = 0; const Tensor& tensor : tensors) {
      infos.push_back({described_.reads()[i++], tensor.dtype(), Ints(tensor.rank(), -1),
                       /*has_rank=*/true, static_cast<int>(tensor.lod().size())});
    }
    return ValueOrThrow(described_.ToGraph(std::move(infos)));
  }

  ShapeFinder MakeShapeFinder(const std::vector<Tensor>& tensors, Place device) const {
    ShapeFinder finder{GraphFor(tensors)};
    ThrowIfError(RunStages(finder.lowered, {.optimize = false}, CompileStage::kLower));
    Graph graph = finder.lowered;
    graph.outputs.clear();
    for (const ValueId id : ValuesThatDecideShapes(finder.lowered)) {
      graph.outputs.emplace_back("", Ints(), id);
    }
    if (!graph.outputs.empty()) finder.deciding = Compile(std::move(graph), device);
    return finder;
  }

  const DescribedOp& described_;
  mutable Cache<Model> models_;
  mutable Cache<ShapeFinder> finders_;
};

}  // namespace

std::unique_ptr<const ScopeOp> MakeCompiledOp(const DescribedOp& described) {
  return std::make_unique<const CompiledOp>(described);
}

}  // namespace skiff
