#include "tools/opgen/output_folder.h"

#include "absl/strings/match.h"
#include "core/base/file.h"
#include "core/schema/schema_file.h"

namespace skiff::opgen {

std::vector<std::string> StalePaths(const std::filesystem::path& folder, const Files& files) {
  std::vector<std::string> stale;
  for (const auto& [path, text] : files) {
    if (ReadFile(folder / path).value_or("") != text) stale.push_back(path);
  }
  if (!std::filesystem::exists(folder)) return stale;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string path = entry.path().lexically_relative(folder).generic_string();
    if (files.contains(path)) continue;
    const std::string text = ReadFile(entry.path()).value_or("");
    if (absl::StrContains(text.substr(0, text.find('\n')), kNotice)) stale.push_back(path);
  }
  return stale;
}

absl::Status UpdateFolder(const std::filesystem::path& folder, const Files& files) {
  for (const std::string& stale : StalePaths(folder, files)) {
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
