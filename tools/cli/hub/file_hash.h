#ifndef SKIFF_TOOLS_CLI_HUB_FILE_HASH_H_
#define SKIFF_TOOLS_CLI_HUB_FILE_HASH_H_

#include <filesystem>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tools/cli/hub/hub.h"

namespace skiff::cli {

// Whether the file at `path` is there, and has the size and the hash of `wanted`. `copy` is given
// the very bytes that are hashed.
bool Matches(
    const std::filesystem::path& path, const HubFile& wanted,
    absl::FunctionRef<void(std::string_view)> copy = [](std::string_view) {});

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_HUB_FILE_HASH_H_
