#include <algorithm>
#include <iostream>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/terminal.h"
#include "nlohmann/json.hpp"
#include "skiff/error.h"
#include "tools/cli/commands.h"
#include "tools/cli/draw.h"
#include "tools/cli/print.h"
#include "tools/cli/read_ahead.h"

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

// Where each image's drawing goes. None may replace an input, or another drawing.
std::vector<fs::path> DrawingsOf(const std::vector<fs::path>& images, const OcrFlags& flags,
                                 bool is_many, InputFiles& input_files) {
  if (flags.draw.empty()) return {};
  for (const fs::path& image : images) input_files.Add(image);
  input_files.AddOcrModel(flags.detector);
  input_files.AddOcrModel(flags.recognizer);
  if (!flags.options.classifier.empty()) input_files.AddOcrModel(flags.options.classifier);
  input_files.Add(flags.options.dictionary);

  const fs::path output = flags.draw;
  const bool is_folder = is_many || !output.has_filename() || IsFolder(output);
  std::set<fs::path> taken;
  std::vector<fs::path> drawings;
  for (const fs::path& image : images) {
    const fs::path& drawing =
        drawings.emplace_back(is_folder ? output / (image.filename() += ".png") : output);
    input_files.CheckMayWrite("--draw", drawing);
    if (!taken.insert(Resolved(drawing)).second) {
      throw UsageError("--draw would overwrite '" + drawing.string() + "' with another drawing");
    }
  }
  return drawings;
}

// On a terminal it is one line, which is erased before anything else is printed.
class Progress {
 public:
  Progress(size_t done, size_t count, const fs::path& image) {
    const std::string counter = absl::StrCat("[", done + 1, "/", count, "] ");
    std::cerr << (is_terminal_ ? counter : counter + Harmless(image.string()) + "\n");
  }
  ~Progress() {
    if (is_terminal_) std::cerr << "\r\033[K";
  }

 private:
  bool is_terminal_ = os::ErrorsGoToATerminal();
};

Json AsJson(const std::vector<TextLine>& lines) {
  Json all = Json::array();
  for (const TextLine& line : lines) {
    Json corners = Json::array();
    for (const TextLine::Point corner : line.corners) corners.push_back({corner.x, corner.y});
    all.push_back({{"text", line.text}, {"confidence", line.confidence}, {"corners", corners}});
  }
  return all;
}

}  // namespace

void ReadText(const OcrFlags& flags, InputFiles input_files) {
  const std::vector<fs::path> images = ImagesIn(flags.images);
  const bool is_many = images.size() > 1 || images[0] != flags.images[0];
  const double least_confidence = flags.options.min_confidence;
  if (!(least_confidence >= 0 && least_confidence <= 1))
    throw UsageError("--min-confidence must be from 0 to 1");
  OcrOptions options = flags.options;
  // The doubtful lines are wanted too, to say that they were left out.
  options.min_confidence = 0;
  const int readers = ShareThreads(images.size(), options.load_options);
  const Ocr ocr = Ocr::Load(flags.detector, flags.recognizer, options);
  const std::vector<fs::path> drawings = DrawingsOf(images, flags, is_many, input_files);

  ReadAhead pages(ocr, images, readers);
  size_t failures = 0;
  for (size_t i = 0; i < images.size() && std::cout; ++i) {
    const std::string name = images[i].string();
    std::vector<TextLine> lines;
    std::vector<TextLine> left_out;
    Json record = {{"image", name}};
    try {
      std::optional<Progress> progress;
      if (is_many) progress.emplace(i, images.size(), images[i]);
      for (TextLine& line : pages.Next())
        (line.confidence >= least_confidence ? lines : left_out).push_back(std::move(line));
      record["lines"] = AsJson(lines);
      record["left_out"] = AsJson(left_out);
      if (!drawings.empty()) Draw(ReadImage(images[i]), lines, drawings[i]);
    } catch (const std::runtime_error& error) {
      ++failures;
      record["error"] = error.what();
      std::cerr << "skiff: " << Harmless(error.what()) << '\n';
    }
    if (flags.json) {
      std::cout << record.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    } else {
      for (const TextLine& line : lines)
        std::cout << (is_many ? Harmless(name) + "\t" : "") << Harmless(line.text) << '\n';
    }
    std::cout.flush();
    if (!left_out.empty()) {
      std::cerr << "skiff: '" << Harmless(name) << "': left out " << left_out.size()
                << (left_out.size() == 1 ? " line" : " lines") << " with a confidence under "
                << least_confidence << "; --min-confidence 0 keeps every line\n";
    }
  }
  if (failures == 0) return;
  if (is_many) std::cerr << "skiff: " << failures << " of " << images.size() << " images failed\n";
  throw AlreadyReported();
}

}  // namespace skiff::cli
