// What the subcommands that take many images share.
#ifndef SKIFF_TOOLS_CLI_IMAGE_BATCH_H_
#define SKIFF_TOOLS_CLI_IMAGE_BATCH_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "nlohmann/json.hpp"
#include "tools/cli/commands.h"
#include "tools/cli/print.h"

namespace skiff::cli {

// What a subcommand makes of one image.
struct ImageReport {
  // For --json, beside the image's name.
  Json fields = Json::object();
  // Otherwise, these lines.
  std::vector<std::string> lines;
  // For standard error, if there is anything.
  std::string remark;
};

class ImageBatch {
 public:
  // Finds the images in any folders.
  explicit ImageBatch(const ImageFlags& flags);

  const std::vector<std::filesystem::path>& images() const { return images_; }
  // Whether they are several, or those of a folder.
  bool is_many() const { return is_many_; }

  // Where to draw each; empty if that was not asked for. It adds the images to `input_files`.
  std::vector<std::filesystem::path> Drawings(InputFiles& input_files) const;

  // Calls `report` for each image in order, with where to draw it if that was asked for, and prints
  // the results. An image that fails is reported, and the rest are still done. No drawing may
  // replace one of `input_files`, an image or another drawing.
  using Reporter =
      absl::FunctionRef<void(const std::filesystem::path& image,
                             const std::filesystem::path& drawing, ImageReport& report)>;
  void Run(InputFiles input_files, Reporter report) const;

 private:
  const ImageFlags& flags_;
  std::vector<std::filesystem::path> images_;
  bool is_many_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_IMAGE_BATCH_H_
