#ifndef SKIFF_CORE_OCR_RECOGNIZER_H_
#define SKIFF_CORE_OCR_RECOGNIZER_H_

#include <string>
#include <vector>

#include "skiff/ocr.h"
#include "vision.h"

namespace skiff::ocr {

struct Reading {
  // The characters from left to right, whichever way their script is read.
  std::string text;
  // The mean probability of its characters, and their number, both without spaces.
  double confidence = 0;
  int characters = 0;
};

// Reads one line. Lines are not batched: padding to a neighbour's width would cost time, and make a
// line's text depend on the others.
class Recognizer {
 public:
  Recognizer(const std::filesystem::path& path, const OcrOptions& options, Budget& budget);

  // The line is shown to the model at `stretch` times its width.
  Reading Read(const Picture& picture, const Box& line, double stretch,
               const CallLimits& limits) const;

 private:
  // What the model makes of a few columns of a line.
  struct Step {
    int column;
    int64_t likeliest;
    float probability;
    float space_probability;
  };
  using Steps = std::vector<Step>;

  Tensor Scores(const Tensor& input, const RunOptions& options) const;
  Steps ReadWindow(const Picture& window, int left, const RunOptions& options) const;
  static void Splice(Steps& steps, const Steps& next);
  Reading Spell(const Steps& steps, const std::vector<bool>& inked) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  Normalization normalization_;
  int height_ = 48;
  int least_width_ = 320;
  int window_;
  int64_t bytes_per_column_;
  std::vector<std::string> alphabet_;
  // The classes that are a space.
  std::vector<int64_t> spaces_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RECOGNIZER_H_
