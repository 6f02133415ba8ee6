// How the subcommands write files without destroying any.
#ifndef SKIFF_TOOLS_CLI_FILES_H_
#define SKIFF_TOOLS_CLI_FILES_H_

#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

#include "core/base/file.h"

namespace skiff::cli {

// Throws, naming the path, unless all went well.
void CheckFile(const absl::Status& status, const std::filesystem::path& path);

bool IsFolder(const std::filesystem::path& path);
// The paths of a folder's entries, in no order.
std::vector<std::filesystem::path> ContentsOf(const std::filesystem::path& folder);
// An absolute path with no link in the part of it that exists, and no "..".
std::filesystem::path Resolved(const std::filesystem::path& path);
void CreateFolder(const std::filesystem::path& folder);

// The files that one call reads, and that none of its outputs may replace by any path or link.
class InputFiles {
 public:
  // A path that leads nowhere is passed over.
  void Add(const std::filesystem::path& file);
  // All the files of a model, whose path is as for Model::Load.
  void AddModel(const std::filesystem::path& model);
  // The same, and the settings and dictionaries beside it.
  void AddWithSettings(const std::filesystem::path& model);
  // A file, or the schemas in a folder and below.
  void AddOps(const std::filesystem::path& path);

  // Throws UsageError, naming `flag`, if `output` is one of them.
  void CheckMayWrite(std::string_view flag, const std::filesystem::path& output) const;

 private:
  std::map<os::FileIdentity, std::filesystem::path> paths_;
};

// Makes any folders that are missing. However it ends, the file is the old one or the new.
void WriteOutput(const std::filesystem::path& path, std::string_view bytes);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_FILES_H_
