// How a model's files are named.
#ifndef SKIFF_CORE_FORMATS_MODEL_PATHS_H_
#define SKIFF_CORE_FORMATS_MODEL_PATHS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace skiff {

inline constexpr std::string_view kForward = "forward";

// The file that exists while a save to `prefix` is moving its files into place.
std::filesystem::path UnfinishedSaveMarker(const std::filesystem::path& prefix);

// Whether there is anything but a folder at `path`.
bool FileExists(const std::filesystem::path& path);

struct FunctionPath {
  bool operator==(const FunctionPath&) const = default;

  std::string name;
  std::filesystem::path program_file;
};

// PREFIX.EXTENSION, which is "forward", and then each PREFIX.NAME.EXTENSION. Paddle 2.6 keeps the
// names of earlier functions in those of later ones, so PREFIX.a.b is "b" where PREFIX.a exists.
std::vector<FunctionPath> FunctionsWithPrefix(const std::filesystem::path& prefix,
                                              const std::filesystem::path& extension);

// The prefixes under which a program file might be a function, from the shortest to its own.
std::vector<std::filesystem::path> PrefixesOf(const std::filesystem::path& program_file);

// Whether the program is named after no prefix, as in Paddle 1 and with `separate_parameters`.
bool HasFixedName(const std::filesystem::path& program_file);

// The weights file that is named after a program. It may not exist.
std::filesystem::path WeightsFileOf(const std::filesystem::path& program_file);

// The program files in a folder, in order of their names without the extension. Where one has
// both formats, either would do, and the .pdmodel stands for both. Fails if there are none, saying
// what the folder holds instead.
absl::StatusOr<std::vector<std::filesystem::path>> ProgramsInFolder(
    const std::filesystem::path& folder);

// Fails if a save to `prefix` is under way, or was cut short.
absl::Status CheckSaveIsFinished(const std::filesystem::path& prefix);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_MODEL_PATHS_H_
