// How a model's files are named.
#ifndef SKIFF_CORE_FORMATS_PADDLE_MODEL_PATHS_H_
#define SKIFF_CORE_FORMATS_PADDLE_MODEL_PATHS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/file_system.h"
#include "core/formats/common/model_source.h"

namespace skiff {

inline std::filesystem::path WithSuffix(std::filesystem::path prefix, std::string_view suffix) {
  return prefix += PathFromUtf8(suffix);
}

// Whether there is anything but a folder at `path`.
bool FileExists(const std::filesystem::path& path);

// Whether the file's first bytes are those of a program, in either format.
bool StartsLikeAProgram(const std::filesystem::path& file);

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

// The other programs whose names differ from this one's only in the extension.
std::vector<std::filesystem::path> NamesakesOf(const std::filesystem::path& program_file);

// The program files in a folder, in order of their names without the extension. Of namesakes it
// gives one, which is the .pdmodel if there is one. Fails if there are none, saying what the folder
// holds instead.
absl::StatusOr<std::vector<std::filesystem::path>> ProgramsInFolder(
    const std::filesystem::path& folder);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_MODEL_PATHS_H_
