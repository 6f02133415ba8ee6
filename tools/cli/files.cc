#include "tools/cli/files.h"

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "skiff/inspect.h"
#include "tools/cli/commands.h"

namespace skiff::cli {

namespace fs = std::filesystem;

void InputFiles::Add(const fs::path& file) {
  if (const auto identity = os::IdentityOf(file)) paths_.emplace(*identity, file);
}

void InputFiles::AddModel(const fs::path& model) {
  for (const fs::path& file : skiff::Inspect(model).files) Add(file);
}

void InputFiles::AddOcrModel(const fs::path& model) {
  AddModel(model);
  const fs::path folder = fs::is_directory(model) ? model : fs::absolute(model).parent_path();
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".yml" || file.extension() == ".txt") Add(file);
  }
}

void InputFiles::AddOps(const fs::path& path) {
  if (!fs::is_directory(path)) return Add(path);
  for (const fs::path& file : fs::recursive_directory_iterator(path)) {
    if (file.extension() == ".pbtxt") Add(file);
  }
}

void InputFiles::CheckMayWrite(std::string_view flag, const fs::path& output) const {
  // Folders that are yet to be made may cancel out, as in "new/../a".
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(output, error);
  const auto identity = os::IdentityOf(error ? output : resolved);
  if (!identity || !paths_.contains(*identity)) return;
  throw UsageError(absl::StrCat(flag, " would overwrite '", paths_.at(*identity).string(),
                                "', which is an input; choose another path"));
}

void WriteOutput(const fs::path& path, std::string_view bytes) {
  absl::Status status = os::CreateFoldersOf(path);
  if (status.ok()) status = os::WriteFile(path, {bytes});
  if (!status.ok()) {
    throw std::runtime_error(absl::StrCat("'", path.string(), "': ", status.message()));
  }
}

}  // namespace skiff::cli
