#include "steps.h"

#include <algorithm>

#include "skiff/ops.h"

namespace skiff::ocr {
namespace {

// Values are compared a block at a time, in a loop that the compiler can vectorise.
int64_t PositionOfLargest(std::span<const float> values) {
  constexpr size_t kBlock = 256;
  size_t best = 0;
  for (size_t start = 0; start < values.size(); start += kBlock) {
    const std::span<const float> block =
        values.subspan(start, std::min(kBlock, values.size() - start));
    int larger = 0;
    for (const float value : block) larger += value > values[best] ? 1 : 0;
    if (larger > 0) best = start + (std::ranges::max_element(block) - block.begin());
  }
  return static_cast<int64_t>(best);
}

Guess AsShareOf(Guess guess, float total) {
  return {guess.likeliest, total > 0 ? guess.probability / total : 0};
}

Guess GuessAmong(std::span<const int64_t> allowed, std::span<const float> classes) {
  int64_t likeliest = kBlank;
  float total = 0;
  for (const int64_t one : allowed) {
    total += classes[one];
    if (classes[one] > classes[likeliest]) likeliest = one;
  }
  return AsShareOf({likeliest, classes[likeliest]}, total);
}

}  // namespace

Steps StepMaker::Of(const Tensor& scores) const {
  Steps steps(scores.shape()[1]);
  const int64_t count = scores.shape()[2];
  for (int64_t i = 0; Step& step : steps) {
    const auto classes = scores.values<float>().subspan(i++ * count, count);
    const int64_t likeliest = PositionOfLargest(classes);
    step.free = {likeliest, classes[likeliest]};
    for (const std::vector<int64_t>& set : look_alikes) {
      if (std::ranges::find(set, likeliest) == set.end()) continue;
      for (const int64_t other : set)
        step.free.probability += other != likeliest ? classes[other] : 0;
    }
    if (!allowed.empty()) step.restricted = GuessAmong(allowed, classes);
    for (const int64_t space : spaces) step.space_probability += classes[space];
  }
  return steps;
}

std::vector<Tensor> StepMaker::Summarise(const Tensor& scores) const {
  constexpr int kClassAxis = 2;
  std::vector<Tensor> summary;
  const auto add_guess = [&](const Tensor& among) {
    const Tensor likeliest = ops::Argmax(among, {.keepdims = true, .dtype = DataType::kInt32});
    summary.insert(summary.end(), {likeliest, ops::TakeAlongAxis(among, likeliest, kClassAxis)});
  };
  const auto add_total = [&](const std::vector<int64_t>& classes) {
    const Tensor some =
        ops::Gather(scores, Tensor::Of(classes, {std::ssize(classes)}), {.axis = kClassAxis});
    summary.push_back(ops::Sum(some, {.axis = {kClassAxis}}));
    return some;
  };
  add_guess(scores);
  add_total(spaces);
  if (!allowed.empty()) add_guess(add_total(allowed));
  return summary;
}

Steps StepMaker::Of(const CardModel::Answer& answer, size_t first) const {
  enum Result { kClass, kProbability, kSpace, kAllowedTotal, kAllowedClass, kAllowedProbability };
  const auto floats = [&](Result result) { return answer[first + result].ToVector<float>(); };
  const auto guesses = [&](Result classes, Result probabilities) {
    std::vector<Guess> all;
    std::ranges::transform(answer[first + classes].ToVector<int32_t>(), floats(probabilities),
                           std::back_inserter(all),
                           [](int32_t one, float probability) { return Guess{one, probability}; });
    return all;
  };
  const std::vector<Guess> free = guesses(kClass, kProbability);
  const std::vector<float> space = floats(kSpace);
  Steps steps(free.size());
  for (size_t i = 0; i < steps.size(); ++i)
    steps[i] = {.free = free[i], .space_probability = space[i]};
  if (allowed.empty()) return steps;
  const std::vector<Guess> restricted = guesses(kAllowedClass, kAllowedProbability);
  const std::vector<float> totals = floats(kAllowedTotal);
  for (size_t i = 0; i < steps.size(); ++i) {
    steps[i].restricted =
        AsShareOf({allowed[restricted[i].likeliest], restricted[i].probability}, totals[i]);
  }
  return steps;
}

}  // namespace skiff::ocr
