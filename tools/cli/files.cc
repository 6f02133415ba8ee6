#include "tools/cli/files.h"

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "skiff/inspect.h"
#include "tools/cli/commands.h"

namespace skiff::cli {

namespace fs = std::filesystem;

void CheckFile(const absl::Status& status, const fs::path& path) {
  if (!status.ok()) throw std::runtime_error(absl::StrCat(Quoted(path), ": ", status.message()));
}

bool IsFolder(const fs::path& path) { return os::KindAt(path) == os::EntryKind::kFolder; }

std::vector<fs::path> ContentsOf(const fs::path& folder) {
  absl::StatusOr<std::vector<fs::path>> paths = os::NamesIn(folder);
  CheckFile(paths.status(), folder);
  for (fs::path& path : *paths) path = folder / path;
  return *std::move(paths);
}

fs::path Resolved(const fs::path& path) {
  fs::path rest;
  for (fs::path start = os::AbsolutePath(path); start.has_relative_path();
       start = start.parent_path()) {
    if (const absl::StatusOr<fs::path> real = os::RealPath(start); real.ok()) {
      return rest.empty() ? *real : (*real / rest).lexically_normal();
    }
    rest = rest.empty() ? start.filename() : start.filename() / rest;
  }
  return os::AbsolutePath(path).lexically_normal();
}

void CreateFolder(const fs::path& folder) { CheckFile(os::CreateFolders(folder), folder); }

void InputFiles::Add(const fs::path& file) {
  if (const auto identity = os::IdentityOf(file)) paths_.emplace(*identity, file);
}

void InputFiles::AddModel(const fs::path& model) {
  for (const fs::path& file : skiff::Inspect(model).files) Add(file);
}

void InputFiles::AddWithSettings(const fs::path& model) {
  AddModel(model);
  const fs::path folder = IsFolder(model) ? model : os::AbsolutePath(model).parent_path();
  for (const fs::path& file : ContentsOf(folder)) {
    if (const fs::path kind = file.extension(); kind == ".yml" || kind == ".yaml" || kind == ".txt")
      Add(file);
  }
}

void InputFiles::AddOps(const fs::path& path) {
  if (!IsFolder(path)) return Add(path);
  for (const fs::path& file : os::FilesUnder(path).value_or(std::vector<fs::path>())) {
    if (file.extension() == ".pbtxt") Add(file);
  }
}

void InputFiles::CheckMayWrite(std::string_view flag, const fs::path& output) const {
  // Folders that are yet to be made may cancel out, as in "new/../a".
  const auto identity = os::IdentityOf(Resolved(output));
  if (!identity || !paths_.contains(*identity)) return;
  throw UsageError(absl::StrCat(flag, " would overwrite '", paths_.at(*identity).string(),
                                "', which is an input; choose another path"));
}

void WriteOutput(const fs::path& path, std::string_view bytes) {
  CheckFile(os::CreateFoldersOf(path), path);
  CheckFile(os::WriteFile(path, {bytes}), path);
}

}  // namespace skiff::cli
