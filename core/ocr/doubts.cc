#include "doubts.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace skiff::ocr {
namespace {

constexpr float kSureStep = 0.9F;
// From this on, a space that was not read may yet be inferred from a gap.
constexpr float kHintOfSpace = 0.02F;
// In heights of the line: what is shown on either side of a doubt, and the most ink that lies
// between the steps of two characters.
constexpr double kSurroundings = 2;
constexpr double kWidestCharacter = 1.25;

bool IsGlyph(const Step& step) {
  return step.free.likeliest != kBlank && step.space_probability < step.free.probability;
}

// A character may come a step early or late, so it is judged by its best step, and the blanks
// beside it are not judged.
bool IsDoubtful(const Steps& steps, size_t at) {
  const Guess& own = steps[at].free;
  const std::span near(steps.begin() + (at > 0 ? at - 1 : 0),
                       steps.begin() + std::min(at + 2, steps.size()));
  if (own.likeliest == kBlank) {
    return own.probability + steps[at].space_probability < kSureStep &&
           std::ranges::none_of(near, IsGlyph);
  }
  return IsGlyph(steps[at]) && std::ranges::none_of(near, [&](const Step& other) {
           return other.free.likeliest == own.likeliest && other.free.probability >= kSureStep;
         });
}

Steps::const_iterator StepFrom(const Steps& steps, int column) {
  return std::ranges::lower_bound(steps, column, {}, &Step::column);
}

// The columns within `range` where both readings have the same class, as they had the step before.
std::vector<int> SeamsIn(Span range, const Steps& steps, const Steps& better) {
  std::vector<int> seams;
  bool agreed = false;
  for (auto step = StepFrom(better, range.begin); step < StepFrom(better, range.end); ++step) {
    const auto same = StepFrom(steps, step->column);
    const bool agrees = same != steps.end() && same->column == step->column &&
                        same->free.likeliest == step->free.likeliest;
    if (std::exchange(agreed, agrees) && agrees) seams.push_back(step->column);
  }
  return seams;
}

}  // namespace

std::vector<Span> DoubtfulColumns(const Steps& steps, const std::vector<bool>& inked, int height) {
  const auto width = static_cast<int>(inked.size());
  const int stride = steps.size() > 1 ? std::max(steps[1].column - steps[0].column, 1) : 1;
  const auto reach = static_cast<int>(kSurroundings * height);
  const auto ink_at = [&](int column) {
    return inked.begin() + std::clamp(column - stride / 2, 0, width);
  };
  std::vector<Span> spans;
  // A model passes over a character that it lacks, and may be quite sure of that.
  int64_t unread_ink = 0;
  // The most probability that a space has had since the last glyph, if there was one.
  std::optional<float> space;
  for (size_t i = 0; i < steps.size(); ++i) {
    const int column = steps[i].column;
    unread_ink += std::count(ink_at(column), ink_at(column + stride), true);
    bool is_doubtful = IsDoubtful(steps, i);
    if (IsGlyph(steps[i])) {
      is_doubtful |= space > kHintOfSpace && space < 0.5F;
      space = 0.0F;
      unread_ink = 0;
    } else if (space) {
      space = std::max(*space, steps[i].space_probability);
    }
    if (!is_doubtful && unread_ink <= kWidestCharacter * height) continue;
    const Span span{std::max(std::min(column, width) - reach, 0) / stride * stride,
                    std::min(column + reach, width)};
    if (spans.empty() || span.begin > spans.back().end) spans.push_back(span);
    spans.back().end = span.end;
  }
  return spans;
}

bool Amend(Steps& steps, const Steps& better, Span columns, int width, int height) {
  // A look may cut a letter at either end.
  const int edge = height / 2;
  const int reach = static_cast<int>(kSurroundings * height) - height / 4;
  const std::vector<int> starts =
      columns.begin == 0 ? std::vector{0}
                         : SeamsIn({columns.begin + edge, columns.begin + reach}, steps, better);
  const std::vector<int> ends =
      columns.end == width ? std::vector{std::numeric_limits<int>::max()}
                           : SeamsIn({columns.end - reach, columns.end - edge}, steps, better);
  if (starts.empty() || ends.empty()) return false;
  const auto gap = steps.erase(StepFrom(steps, starts.front()), StepFrom(steps, ends.back()));
  steps.insert(gap, StepFrom(better, starts.front()), StepFrom(better, ends.back()));
  return true;
}

}  // namespace skiff::ocr
