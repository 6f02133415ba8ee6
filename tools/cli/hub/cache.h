// The user's cache of models, which Hugging Face's own tools share. In models--OWNER--MODEL/:
//
//   refs/REVISION       The commit that the revision was last seen to be. It is written last.
//   snapshots/COMMIT/   That commit's files. A new one appears whole, by a rename.
//   .skiff/             A lock, downloads that are under way, and the snapshot that is being made.
#ifndef SKIFF_TOOLS_CLI_HUB_CACHE_H_
#define SKIFF_TOOLS_CLI_HUB_CACHE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace skiff::cli {

struct PullRequest {
  std::string name;
  // Empty means all.
  std::vector<std::string> files = {};
  std::string revision = "main";
};

// The model's folder, if it has been fetched. It asks no server.
std::optional<std::filesystem::path> CachedModel(const PullRequest& request);

// Fetches whichever files are missing or damaged, unless HF_HUB_OFFLINE is set, and returns their
// folder. Progress goes to standard error.
std::filesystem::path PullModel(const PullRequest& request);

// The path itself, unless it leads nowhere and is the name of a model in the cache.
std::filesystem::path PathOrCachedModel(const std::filesystem::path& path);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_HUB_CACHE_H_
