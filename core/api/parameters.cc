// Reads and replaces a model's weights.
#include <algorithm>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/base/text.h"
#include "core/tensor/lod.h"

namespace skiff {
namespace {

// Throws unless the model has that parameter, and its source.
const ModelSource& SourceOf(const ModelAccess::Shared& model, std::string_view name) {
  if (!std::ranges::binary_search(model.contents->parameters, name, std::less(),
                                  &TensorInfo::name)) {
    Throw(NotFound("the model has no parameter ", Quoted(name)));
  }
  if (model.source == nullptr) {
    Throw(InvalidArgument("the model was loaded without keep_source, so it cannot reach ",
                          Quoted(name)));
  }
  return *model.source;
}

}  // namespace

Tensor Model::Parameter(std::string_view name) const {
  return Guarded([&] {
    const std::string key(name);
    if (const auto given = impl_->stand_ins.find(key); given != impl_->stand_ins.end()) {
      return given->second.is_symbolic() ? given->second : given->second.Clone();
    }
    const StoredWeight weight = ValueOrThrow(SourceOf(*impl_->shared, name).Weight(key));
    const Tensor tensor = TensorAccess::Wrap(weight.tensor);
    const bool is_ragged = !weight.lod.empty() && CheckLod(weight.lod, weight.tensor).ok();
    return is_ragged ? tensor.WithLod(weight.lod) : tensor;
  });
}

Model Model::WithParameters(const std::map<std::string, Tensor>& parameters) const {
  if (parameters.empty()) return *this;
  return Guarded([&] {
    std::map<std::string, Tensor> all = impl_->stand_ins;
    for (const auto& [name, tensor] : parameters) {
      const ModelSource& source = SourceOf(*impl_->shared, name);
      if (tensor.is_symbolic()) {
        all.insert_or_assign(name, tensor);
        continue;
      }
      const Tensor on_host = TensorAccess::OnHost(tensor);
      all.insert_or_assign(
          name,
          TensorAccess::Wrap(ValueOrThrow(source.CheckedCopy(name, TensorAccess::Dense(on_host)))));
    }
    std::map<std::string, DenseTensor> weights;
    for (const auto& [name, tensor] : all) {
      if (tensor.is_symbolic())
        return Model(std::make_shared<const Impl>(impl_->shared, impl_->position, all));
      weights.emplace(name, TensorAccess::Dense(tensor));
    }
    ModelSource::Loaded loaded = ValueOrThrow(impl_->shared->source->With(weights));
    return ModelAccess::Wrap(
               ValueOrThrow(ModelAccess::Compile(std::move(loaded), impl_->shared->options,
                                                 impl_->shared->holding)))
        .Function(function());
  });
}

}  // namespace skiff
