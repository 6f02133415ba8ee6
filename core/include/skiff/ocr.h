#ifndef SKIFF_OCR_H_
#define SKIFF_OCR_H_

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "skiff/export.h"
#include "skiff/image.h"
#include "skiff/model.h"

namespace skiff {

// A setting that is left empty comes from the detector's inference.yml, or else is the one named.
struct OcrOptions {
  // A model that guesses whether a line is upside down. It is only a second opinion: turned pages
  // and lines are read without one.
  std::filesystem::path classifier = {};
  // The recogniser's characters, one on each line, in UTF-8. By default they come from its
  // inference.yml, or else from the one file in its folder named like *dict*.txt or *keys*.txt.
  std::filesystem::path dictionary = {};

  // For the detector's first look, an image is enlarged until its shorter side has `min_side`
  // pixels (64), and shrunk until its longer side has at most `max_side` (960). The longer side
  // counts as at most twice the shorter. Smaller text then gets closer looks, unless `max_side` is
  // set here. Lines are read at their full size.
  std::optional<int> min_side = {};
  std::optional<int> max_side = {};
  // The probability from which a pixel is text (0.3), and the least mean of a line's core (0.6).
  std::optional<double> pixel_threshold = {};
  std::optional<double> box_threshold = {};
  // How far a box grows around the core of the line, which is what a detector finds (1.5).
  std::optional<double> unclip_ratio = {};
  // Whether those cores grow by a pixel first, which joins more words into lines (false).
  std::optional<bool> dilate = {};
  // Whether an image whose shorter side is at most 128 pixels gets a margin, as a line that has
  // been cut out needs. PaddleOCR adds none.
  bool add_margin = true;
  // Lines with a lower confidence are left out. 0 keeps them all, and changes nothing else.
  double min_confidence = 0.5;

  // For each of the models. All calls share one budget of working memory, which is `memory_limit`,
  // or 200 MB if that is 0, and they wait for room in it. An image that would take more than
  // `memory_limit` to decode is refused.
  LoadOptions load_options = {};
};

struct TextLine {
  // In pixels from the top left of the image, once that has been turned as its EXIF says.
  struct Point {
    bool operator==(const Point&) const = default;

    int x = 0;
    int y = 0;
  };

  bool operator==(const TextLine&) const = default;

  // UTF-8, in the order in which it is read, with no space at either end.
  std::string text;
  // The mean probability of its characters.
  double confidence = 0;
  // Clockwise. The first corner is at the top left, as the line is held to be read.
  std::array<Point, 4> corners = {};
};

// Reads the text in images, with PP-OCR models of any version from 2 to 5. Copies are cheap and
// share the models. Any number of threads may use it at once.
class SKIFF_API Ocr {
 public:
  // The paths are as for Model::Load, which this throws as. It also throws kInvalidArgument for a
  // model of the wrong kind or a dictionary that does not fit, and kNotFound for no dictionary.
  static Ocr Load(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
                  const OcrOptions& options = {});

  // There are no moves, so that no Ocr is ever without its models.
  Ocr(const Ocr&) = default;
  Ocr& operator=(const Ocr&) = default;

  // The lines of an image, in reading order: prose column by column, and tables row by row. They
  // throw as ReadImage and DecodeImage do. Of `options`, they heed the stop token and the deadline.
  std::vector<TextLine> Read(const std::filesystem::path& image,
                             const RunOptions& options = {}) const;
  std::vector<TextLine> Read(std::span<const std::byte> encoded,
                             const RunOptions& options = {}) const;
  std::vector<TextLine> Read(const Pixels& pixels, const RunOptions& options = {}) const;

  // As for Model.
  void ReleaseIdleMemory() const;

 private:
  class Impl;

  explicit Ocr(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace skiff

#endif  // SKIFF_OCR_H_
