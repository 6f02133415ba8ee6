#include "tools/opgen/output_folder.h"

#include "absl/strings/match.h"
#include "core/base/file.h"
#include "core/schema/schema_file.h"

namespace skiff::opgen {
namespace {

bool HasNotice(std::string_view text) {
  return absl::StrContains(text.substr(0, text.find('\n')), kNotice);
}

}  // namespace

std::vector<std::string> StalePaths(const std::filesystem::path& folder, const Files& files) {
  std::vector<std::string> stale;
  for (const auto& [path, text] : files) {
    const std::string old = ReadFile(folder / path).value_or("");
    // A file without the notice is a starting point, which may have been filled in since.
    if (old != text && (old.empty() || HasNotice(text))) stale.push_back(path);
  }
  if (!std::filesystem::exists(folder)) return stale;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string path = entry.path().lexically_relative(folder).generic_string();
    if (files.contains(path)) continue;
    if (HasNotice(ReadFile(entry.path()).value_or(""))) stale.push_back(path);
  }
  return stale;
}

absl::Status UpdateFolder(const std::filesystem::path& folder, const Files& files) {
  const std::vector<std::string> stale_paths = StalePaths(folder, files);
  for (const std::string& stale : stale_paths) {
    const std::string text = ReadFile(folder / stale).value_or("");
    if (text.empty() || HasNotice(text)) continue;
    return InvalidArgument((folder / stale).string(),
                           " lacks opgen's notice, so it is somebody's own and is not replaced; "
                           "remove it or choose another folder");
  }
  for (const std::string& stale : stale_paths) {
    const std::filesystem::path path = folder / stale;
    if (const auto file = files.find(stale); file != files.end()) {
      std::filesystem::create_directories(path.parent_path());
      SKIFF_RETURN_IF_ERROR(WithContext(os::WriteFile(path, {file->second}), path.string()));
    } else {
      std::filesystem::remove(path);
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff::opgen
