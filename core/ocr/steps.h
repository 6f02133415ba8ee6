// What a recogniser makes of a window of a line, step by step.
#ifndef SKIFF_CORE_OCR_STEPS_H_
#define SKIFF_CORE_OCR_STEPS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "vision.h"

namespace skiff::ocr {

// The class that stands between characters, in connectionist temporal classification.
inline constexpr int64_t kBlank = 0;

struct Guess {
  int64_t likeliest = 0;
  float probability = 0;
};

// What the model makes of a few columns.
struct Step {
  int column = 0;
  // Among all classes, and among the allowed ones. The second's probability is conditional on that.
  Guess free = {};
  Guess restricted = {};
  float space_probability = 0;
};
using Steps = std::vector<Step>;

// Turns a recogniser's scores into steps, whose columns are left to the caller.
struct StepMaker {
  // From [1, steps, classes], on the host.
  Steps Of(const Tensor& scores) const;

  // On a GPU it takes two halves. The first is symbolic, and keeps a few numbers for each step. The
  // second reads those, from the answer's result `first` on.
  std::vector<Tensor> Summarise(const Tensor& scores) const;
  Steps Of(const CardModel::Answer& answer, size_t first) const;

  // The classes that are a space.
  std::vector<int64_t> spaces;
  // Sets of classes between which the model need not choose: each has the probability of its set.
  // Only on the host.
  std::vector<std::vector<int64_t>> look_alikes;
  // The blank, the spaces and the allowed characters. Empty if all are allowed.
  std::vector<int64_t> allowed;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_STEPS_H_
