#ifndef SKIFF_CORE_FORMATS_EXPORT_SAVE_MODEL_H_
#define SKIFF_CORE_FORMATS_EXPORT_SAVE_MODEL_H_

#include <filesystem>

#include "core/formats/model_source.h"

namespace skiff {

// These do as Model::Save says.
absl::Status SaveLoadedModel(const ModelSource& source, const std::filesystem::path& prefix,
                             const SaveOptions& options);
// `graph` is not yet lowered.
absl::Status SaveGraph(Graph graph, const std::filesystem::path& prefix,
                       const SaveOptions& options);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_EXPORT_SAVE_MODEL_H_
