// Chooses among programs that share a name, such as PREFIX.pdmodel and PREFIX.json. They may be one
// model in both formats, or one may be left over from an earlier export.
#ifndef SKIFF_CORE_API_NAMESAKES_H_
#define SKIFF_CORE_API_NAMESAKES_H_

#include <filesystem>

#include "core/formats/paddle/model_files.h"

namespace skiff {

// As OpenModel. Where `path` is not the program itself, takes the one that the weights fit, or
// either if they compute alike. Otherwise fails, and names both.
absl::StatusOr<ModelFiles> OpenUnambiguousModel(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_CORE_API_NAMESAKES_H_
