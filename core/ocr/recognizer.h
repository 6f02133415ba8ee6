#ifndef SKIFF_CORE_OCR_RECOGNIZER_H_
#define SKIFF_CORE_OCR_RECOGNIZER_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "skiff/ocr.h"
#include "vision.h"

namespace skiff::ocr {

struct Transcript {
  // The characters from left to right, whichever way their script is read.
  std::string text;
  // The mean probability of its characters, and their number, both without spaces.
  double confidence = 0;
  int characters = 0;
};

// The page's layout is decided by what the recogniser reads when it is free, since only then does
// its confidence tell text from what is upside down, or no text.
struct Reading : Transcript {
  // What the caller is given.
  const Transcript& result() const { return restricted ? *restricted : *this; }

  // The same line in only OcrOptions::allowed_characters, if there are any.
  std::optional<Transcript> restricted = {};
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
  struct Guess {
    int64_t likeliest = 0;
    float probability = 0;
  };
  // What the model makes of a few columns of a line.
  struct Step {
    int column;
    // Among all classes, and among the allowed ones.
    Guess free;
    Guess restricted = {};
    float space_probability = 0;
  };
  using Steps = std::vector<Step>;

  Tensor Scores(const Tensor& input, const RunOptions& options) const;
  Guess GuessAmongAllowed(std::span<const float> classes) const;
  Steps ReadWindow(const Picture& window, int left, const RunOptions& options) const;
  static void Splice(Steps& steps, const Steps& next);
  Transcript Spell(const Steps& steps, Guess Step::* guess, const std::vector<bool>& inked) const;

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
  // The blank, the spaces and the allowed characters. Empty if all are allowed.
  std::vector<int64_t> allowed_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RECOGNIZER_H_
