#ifndef SKIFF_TOOLS_OPGEN_OUTPUT_FOLDER_H_
#define SKIFF_TOOLS_OPGEN_OUTPUT_FOLDER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/opgen/code.h"

namespace skiff::opgen {

// The paths under `folder` that differ from `files`: changed, missing, or generated once and no
// longer wanted.
std::vector<std::string> StalePaths(const std::filesystem::path& folder, const Files& files);

// Makes `folder` hold `files`. Files that are up to date are not touched, so they are not rebuilt,
// and files that opgen did not write are left alone: if one is in the way, nothing is written.
absl::Status UpdateFolder(const std::filesystem::path& folder, const Files& files);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_OUTPUT_FOLDER_H_
