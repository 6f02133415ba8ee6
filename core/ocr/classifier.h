#ifndef SKIFF_CORE_OCR_CLASSIFIER_H_
#define SKIFF_CORE_OCR_CLASSIFIER_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "skiff/ocr.h"
#include "vision.h"

namespace skiff::ocr {

// Guesses whether a line is upside down. It is wrong too often to be taken at its word.
class Classifier {
 public:
  Classifier(const std::filesystem::path& path, const OcrOptions& options, Budget& budget);

  bool IsUpsideDown(const Picture& picture, const Box& line, const CallLimits& limits) const;
  std::vector<bool> AreUpsideDownOnCard(const Sheet& sheet, std::span<const Box> lines,
                                        const CallLimits& limits) const;

 private:
  // The part of a line that the model is shown, and in how many columns.
  std::pair<Box, int> Shown(const Box& line) const;
  bool SaysUpsideDown(const Tensor& result) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  int64_t bytes_per_pixel_;
  // The defaults are for PP-OCRv2's classifier, which versions 3 and 4 use too. That model declares
  // another size than it wants.
  Normalization normalization_;
  int width_ = 192;
  int height_ = 48;
  bool stretches_ = false;
  float threshold_ = 0.9F;
  std::optional<CardModel> on_card_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_CLASSIFIER_H_
