#include "tools/cli/image_batch.h"

#include <iostream>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/cli/progress.h"

namespace skiff::cli {
namespace {

namespace fs = std::filesystem;

// Kinds that Skiff cannot decode count too, so that they are reported and not passed over.
bool IsNamedLikeAnImage(const fs::path& path) {
  static const std::set<std::string> kExtensions = {".avif", ".bmp",  ".gif",  ".heic",
                                                    ".jfif", ".jpeg", ".jpg",  ".pdf",
                                                    ".png",  ".tif",  ".tiff", ".webp"};
  return !path.filename().string().starts_with('.') &&
         kExtensions.contains(absl::AsciiStrToLower(path.extension().string()));
}

std::vector<fs::path> ImagesIn(const std::vector<std::string>& arguments) {
  std::vector<fs::path> images;
  for (const std::string& argument : arguments) {
    if (!IsFolder(argument)) {
      images.emplace_back(argument);
      continue;
    }
    std::set<fs::path> found;
    for (const fs::path& file : ContentsOf(argument)) {
      if (IsNamedLikeAnImage(file)) found.insert(file);
    }
    if (found.empty()) throw std::runtime_error("the folder '" + argument + "' has no images");
    images.insert(images.end(), found.begin(), found.end());
  }
  return images;
}

}  // namespace

ImageBatch::ImageBatch(const ImageFlags& flags)
    : flags_(flags),
      images_(ImagesIn(flags.images)),
      is_many_(images_.size() > 1 || images_[0] != flags.images[0]) {}

std::vector<fs::path> ImageBatch::Drawings(InputFiles& input_files) const {
  for (const fs::path& image : images_) input_files.Add(image);
  if (flags_.draw.empty()) return std::vector<fs::path>(images_.size());
  const fs::path output = flags_.draw;
  const bool is_folder = is_many_ || !output.has_filename() || IsFolder(output);
  std::set<fs::path> taken;
  std::vector<fs::path> drawings;
  for (const fs::path& image : images_) {
    const fs::path& drawing =
        drawings.emplace_back(is_folder ? output / (image.filename() += ".png") : output);
    input_files.CheckMayWrite("--draw", drawing);
    if (!taken.insert(Resolved(drawing)).second) {
      throw UsageError("--draw would overwrite '" + drawing.string() + "' with another drawing");
    }
  }
  return drawings;
}

void ImageBatch::Run(InputFiles input_files, Reporter report) const {
  const std::vector<fs::path> drawings = Drawings(input_files);
  size_t failures = 0;
  for (size_t i = 0; i < images_.size() && std::cout; ++i) {
    const std::string name = images_[i].string();
    ImageReport made;
    try {
      std::optional<Progress> progress;
      if (is_many_) progress.emplace(absl::StrCat(i + 1, "/", images_.size()), name);
      report(images_[i], drawings[i], made);
    } catch (const std::runtime_error& error) {
      ++failures;
      made.fields["error"] = error.what();
      std::cerr << "skiff: " << Harmless(error.what()) << '\n';
    }
    if (flags_.json) {
      Json record = {{"image", name}};
      record.update(made.fields);
      std::cout << record.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    } else {
      for (const std::string& line : made.lines)
        std::cout << (is_many_ ? Harmless(name) + "\t" : "") << line << '\n';
    }
    std::cout.flush();
    if (!made.remark.empty())
      std::cerr << "skiff: '" << Harmless(name) << "': " << made.remark << '\n';
  }
  if (failures == 0) return;
  if (is_many_)
    std::cerr << "skiff: " << failures << " of " << images_.size() << " images failed\n";
  throw AlreadyReported();
}

}  // namespace skiff::cli
