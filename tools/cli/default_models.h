#ifndef SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_
#define SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_

#include <filesystem>
#include <string>

namespace skiff::cli {

// The models that `skiff ocr` takes when it is given none, as --lang chooses them.
struct DefaultModels {
  // Their names on the hub. The last two throw UsageError for a language that has no recogniser.
  static std::string Detector();
  std::string Recognizer() const;
  // Empty if that recogniser has no draft.
  std::string Draft() const;

  // The folder of one of those in the cache, which is fetched if it is not there.
  std::filesystem::path FolderOf(const std::string& name) const;
  // The command that fetches them all, or mends them.
  std::string CommandToFetch() const;

  // Empty means any that the usual recogniser knows.
  std::string language;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_
