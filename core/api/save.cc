#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/compile/fold_constants.h"
#include "core/formats/paddle/export/save_model.h"

namespace skiff {

void Model::Save(const std::filesystem::path& prefix, const SaveOptions& options) const {
  ThrowIfError(Guarded([&] {
    if (!impl_->stand_ins.empty())
      return InvalidArgument("a model with symbolic weights cannot be saved");
    if (const auto* source = dynamic_cast<const PaddleSource*>(impl_->shared->source.get()))
      return SaveLoadedModel(*source, prefix, options, FoldConstants);
    const auto& built = impl_->function().graph_source;
    return built != nullptr
               ? SaveGraph(ValueOrThrow(built()), properties(), impl_->function().source_files,
                           prefix, options, FoldConstants)
               : InvalidArgument("the model was made without keep_source, so it cannot be saved");
  }));
}

}  // namespace skiff
