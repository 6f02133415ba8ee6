#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_SAVE_MODEL_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_SAVE_MODEL_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "core/formats/common/constant_folder.h"
#include "core/formats/paddle/paddle_source.h"

namespace skiff {

// These two do as Model::Save says.
absl::Status SaveLoadedModel(const PaddleSource& source, const std::filesystem::path& prefix,
                             const SaveOptions& options, ConstantFolder fold);
// `graph` is not yet lowered. `source_files` are those of the models that it calls.
absl::Status SaveGraph(Graph graph, const Properties& properties,
                       const std::set<os::FileIdentity>& source_files,
                       const std::filesystem::path& prefix, const SaveOptions& options,
                       ConstantFolder fold);

// The program file of each function, as a save in the other format writes it.
absl::StatusOr<std::map<std::string, std::string>> ConvertedPrograms(const PaddleSource& source,
                                                                     Format format,
                                                                     ConstantFolder fold);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_SAVE_MODEL_H_
