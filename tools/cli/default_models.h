#ifndef SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_
#define SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_

#include <filesystem>
#include <string>

namespace skiff::cli {

// The models that `skiff ocr` takes when it is given none, as --lang and --quick choose them.
struct DefaultModels {
  // Their names on the hub. The second throws UsageError for a language that has no recogniser.
  std::string Detector() const;
  std::string Recognizer() const;

  // The folder of one of those in the cache, which is fetched if it is not there.
  std::filesystem::path FolderOf(const std::string& name) const;
  // The command that fetches both, or mends them.
  std::string CommandToFetch() const;

  // Empty means any that the usual recogniser knows.
  std::string language;
  bool is_quick = false;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_DEFAULT_MODELS_H_
