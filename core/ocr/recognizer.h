#ifndef SKIFF_CORE_OCR_RECOGNIZER_H_
#define SKIFF_CORE_OCR_RECOGNIZER_H_

#include <string>
#include <vector>

#include "resample.h"
#include "skiff/ocr.h"

namespace skiff::ocr {

// Reads one line. Lines are not batched: padding to a neighbour's width would cost time, and make a
// line's text depend on the others.
class Recognizer {
 public:
  Recognizer(const std::filesystem::path& path, const OcrOptions& options);

  // The result has no corners.
  TextLine Recognize(const Picture& line, const RunOptions& options) const;

  const Model& model() const { return model_; }

 private:
  // The likeliest class at one step along a line.
  struct Step {
    int64_t index;
    float probability;
  };
  using Steps = std::vector<Step>;

  Tensor Scores(const Tensor& input, const RunOptions& options) const;
  Steps ReadWindow(const Picture& line, int left, int width, const RunOptions& options) const;
  Steps ReadInWindows(const Picture& line, const RunOptions& options) const;

  Model model_;
  Normalization normalization_;
  int height_ = 48;
  int least_width_ = 320;
  std::vector<std::string> alphabet_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RECOGNIZER_H_
