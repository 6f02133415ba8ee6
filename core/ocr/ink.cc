#include "ink.h"

#include <algorithm>
#include <numeric>

#include "skiff/ops.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// A box is examined at this many rows, with a border of this many pixels around it.
constexpr int kRows = 32;
constexpr int kBorder = 12;
constexpr int kEndBorder = 24;
constexpr int kMostColumns = 1 << 15;

// The difference between pixels `a` and `b` of a row, in the channel where it is greatest.
int Difference(const Picture& picture, int y, int a, int b) {
  int most = 0;
  for (int c = 0; c < picture.channels(); ++c)
    most = std::max(most, std::abs(picture.Level(a, y, c) - picture.Level(b, y, c)));
  return most;
}

// Where the colour changes from left to right. Letters have such edges, and underlines do not.
class Edges {
 public:
  explicit Edges(const Picture& cut) : width_(cut.width()), steps_(cut.bounds().area()) {
    std::array<int, 256> counts = {};
    for (int y = 0; y < cut.height(); ++y) {
      for (int x = 1; x + 1 < width_; ++x) {
        steps_[y * width_ + x] = Difference(cut, y, x - 1, x + 1);
        if (y >= kBorder && y < kBorder + kRows && x >= kEndBorder && x < width_ - kEndBorder)
          ++counts[steps_[y * width_ + x]];
      }
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const auto strong = std::ranges::lower_bound(counts, counts.back() * 0.97) - counts.begin();
    threshold_ = std::max(static_cast<int>(strong) * 2 / 5, 8);

    // A rule runs on past the box, above and below.
    for (int x = 0; x < width_; ++x) {
      if (Count({x, x + 1}, {0, cut.height()}) < cut.height() * 0.85) continue;
      for (int y = 0; y < cut.height(); ++y) steps_[y * width_ + x] = 0;
    }
  }

  int Count(Span columns, Span rows) const {
    int count = 0;
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = columns.begin; x < columns.end; ++x)
        count += steps_[y * width_ + x] > threshold_ ? 1 : 0;
    }
    return count;
  }

 private:
  int width_;
  int threshold_ = 0;
  std::vector<uint8_t> steps_;
};

// From the last inked position `from`, goes in steps of 1 or -1 over ink, and over gaps of at most
// `gap`. Returns the last position of the last patch that ends before `limit`.
template <class IsInked>
int Follow(int from, int step, int limit, int gap, const IsInked& is_inked) {
  for (int position = from + step, inked = from; position != limit; position += step) {
    if (is_inked(position)) {
      inked = position;
    } else {
      from = inked;
      if (std::abs(position - inked) > gap) break;
    }
  }
  return from;
}

// The rows of the line that is in the middle, out to the emptiest on each side.
std::optional<Span> RowsOfLine(const Edges& edges, Span columns) {
  constexpr int kAll = kRows + 2 * kBorder;
  std::array<int, kAll> counts;
  for (int y = 0; y < kAll; ++y) counts[y] = edges.Count(columns, {y, y + 1});
  const auto peak = std::max_element(counts.begin() + kAll / 2 - kRows / 8,
                                     counts.begin() + kAll / 2 + kRows / 8);
  if (*peak == 0) return std::nullopt;
  const auto last_row = [&](int step, int limit) -> std::optional<int> {
    int emptiest = static_cast<int>(peak - counts.begin());
    for (int y = emptiest; y != limit && counts[emptiest] > *peak / 200; y += step) {
      if (counts[y] < counts[emptiest]) emptiest = y;
    }
    if (counts[emptiest] > *peak / 12) return std::nullopt;
    // Dots and accents stand a little apart, and end soon.
    const int reach = std::clamp(emptiest + step * kRows / 4, -1, kAll);
    return Follow(emptiest - step, step, reach, kRows / 10,
                  [&](int y) { return counts[y] > counts[emptiest]; });
  };
  const std::optional<int> top = last_row(-1, -1);
  const std::optional<int> bottom = last_row(1, kAll);
  return top && bottom ? std::optional(Span{*top, *bottom + 1}) : std::nullopt;
}

Span WithinMargins(int height) { return {height / 8, std::max(height * 7 / 8, 1)}; }

}  // namespace

std::optional<Box> InkIn(const Picture& picture, const Box& box) {
  const double pixel = box.height / kRows;
  if (box.length > kMostColumns * pixel) return std::nullopt;
  const Span inner{kEndBorder, kEndBorder + static_cast<int>(std::ceil(box.length / pixel))};
  const int width = inner.end + kEndBorder;
  const int height = kRows + 2 * kBorder;
  const Box around{box.middle, box.along, width * pixel, height * pixel};
  const Edges edges(Cut(picture, around, width, height));
  const std::optional<Span> rows = RowsOfLine(edges, inner);
  if (!rows || rows->size() < kRows / 3) return std::nullopt;

  const auto is_inked = [&](int x) { return edges.Count({x, x + 1}, *rows) > 0; };
  int left = inner.begin;
  int right = inner.end - 1;
  // Only the box's margins are trimmed. More than that may be a word in a fainter ink.
  while (left < right && left < inner.begin + kRows / 2 && !is_inked(left)) ++left;
  while (left < right && right > inner.end - kRows / 2 && !is_inked(right)) --right;
  // A detector may stop short of a last letter or a full stop.
  left = Follow(left, -1, -1, rows->size() / 3, is_inked);
  right = Follow(right, 1, width, rows->size() / 3, is_inked) + 1;
  return Box{
      box.At((left + right - width) * pixel / 2, (rows->begin + rows->end - height) * pixel / 2),
      box.along, (right - left) * pixel, rows->size() * pixel};
}

std::vector<uint8_t> ColumnContrasts(const Picture& line) {
  const Span rows = WithinMargins(line.height());
  std::vector<uint8_t> contrasts(line.width());
  for (int x = 0; x < line.width(); ++x) {
    for (int c = 0; c < line.channels(); ++c) {
      uint8_t least = 255;
      uint8_t most = 0;
      for (int y = rows.begin; y < rows.end; ++y) {
        least = std::min(least, line.Level(x, y, c));
        most = std::max(most, line.Level(x, y, c));
      }
      contrasts[x] = std::max<int>(contrasts[x], most - least);
    }
  }
  return contrasts;
}

Tensor ColumnContrasts(const Tensor& input, int height, const Normalization& normalization) {
  const Span rows = WithinMargins(height);
  const Tensor band = ops::Slice(input, {2}, {rows.begin}, {rows.end});
  return InLevels(ops::Subtract(ops::Max(band, {.axis = {2}}), ops::Min(band, {.axis = {2}})),
                  normalization);
}

std::vector<bool> InkedColumns(const std::vector<uint8_t>& contrasts) {
  const double threshold = 0.4 * Quantile(contrasts, 0.9);
  std::vector<bool> inked(contrasts.size());
  for (size_t x = 0; x < inked.size(); ++x) inked[x] = contrasts[x] > threshold;
  return inked;
}

int CountRules(const Picture& picture, const Box& strip) {
  constexpr int kFaintestRule = 24;
  constexpr int kWidestRule = 8;
  const Picture cut = Cut(picture, strip, static_cast<int>(strip.length) + 1, 1);
  int rules = 0;
  for (int x = 2; x < cut.width(); ++x) {
    if (Difference(cut, 0, x - 2, x) < kFaintestRule) continue;
    ++rules;
    x += kWidestRule;
  }
  return rules;
}

}  // namespace skiff::ocr
