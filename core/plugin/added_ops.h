// Each function adds all of its ops to the registry, or none, and returns their names. Thread-safe.
#ifndef SKIFF_CORE_PLUGIN_ADDED_OPS_H_
#define SKIFF_CORE_PLUGIN_ADDED_OPS_H_

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/ops/argument.h"

namespace skiff {

// `path` is a file, or a folder of them.
absl::StatusOr<Strings> AddSchemaFiles(const std::filesystem::path& path);
absl::StatusOr<Strings> AddSchemaText(std::string_view text);
absl::StatusOr<Strings> AddOpLibrary(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_CORE_PLUGIN_ADDED_OPS_H_
