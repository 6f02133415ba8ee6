// Finds and reads a model's files.
#ifndef SKIFF_CORE_FORMATS_MODEL_FILES_H_
#define SKIFF_CORE_FORMATS_MODEL_FILES_H_

#include <filesystem>
#include <string_view>

#include "core/formats/stored_program.h"
#include "core/graph/graph.h"

namespace skiff {

// The program file that `path` means: the file itself, its name without the extension, its
// weights file, or a folder that holds one model.
absl::StatusOr<std::filesystem::path> FindProgramFile(const std::filesystem::path& path);

// Errors name the file at fault.
absl::StatusOr<StoredProgram> ReadProgramFile(const std::filesystem::path& program_file);
absl::StatusOr<Graph> LoadGraph(const std::filesystem::path& path);
absl::StatusOr<Graph> LoadGraphFromBytes(std::string_view program_bytes,
                                         std::string_view weights_bytes);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_MODEL_FILES_H_
