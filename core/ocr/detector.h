#ifndef SKIFF_CORE_OCR_DETECTOR_H_
#define SKIFF_CORE_OCR_DETECTOR_H_

#include <optional>
#include <span>
#include <vector>

#include "boxes.h"
#include "skiff/ocr.h"
#include "vision.h"

namespace skiff::ocr {

// How the detector is shown a picture: at a scale, and turned so that `along` runs to the right.
struct View {
  bool is_level() const { return along == Vec{1, 0}; }

  double scale;
  Vec along = {1, 0};
};

// Finds the lines that are of a legible size at a given scale.
class Detector {
 public:
  Detector(const std::filesystem::path& path, const OcrOptions& options, Budget& budget);

  // The scale of the first look at a whole picture of this size.
  double FirstScale(Rect whole) const;
  // Whether no later look may be closer than the first.
  bool has_scale_limit() const { return has_scale_limit_; }

  // The boxes in each region. Those and the regions, which may reach outside the picture, are in
  // the picture's own pixels.
  std::vector<std::vector<Box>> Detect(const Sheet& sheet, std::span<const Rect> regions, View view,
                                       const CallLimits& limits) const;

 private:
  // What the model is shown of one region in one run, and the part of that which counts.
  struct Tile {
    size_t region;
    Rect shown;
    Rect part;
  };

  std::vector<Tile> TilesOf(std::span<const Rect> regions, View view) const;
  // These give byte maps, and none for a tile that is blank.
  std::optional<Tensor> MapOf(const Picture& picture, View view, Rect tile,
                              const CallLimits& limits) const;
  std::vector<std::optional<Tensor>> MapsOnCard(const Sheet& sheet, View view,
                                                std::span<const Tile> tiles,
                                                const CallLimits& limits) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  int64_t bytes_per_pixel_;
  Normalization normalization_;
  int min_side_;
  int max_side_;
  bool has_scale_limit_;
  BoxRules rules_;
  // On a GPU, for views that are level and for those that are not.
  std::optional<CardModel> level_on_card_;
  std::optional<CardModel> turned_on_card_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DETECTOR_H_
