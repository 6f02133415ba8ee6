#include "ticks.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace skiff::ocr {
namespace {

// A line is examined at this many rows, with its margins. The others count those rows.
constexpr int kCutRows = 48;
constexpr Span kLetterRows{8, 40};
constexpr int kLowestTickRow = 27;
constexpr int kShortestTick = 7;
// An accent, or a dot, has its letter this near below it.
constexpr int kAccentGap = 8;

// By how much each pixel of an upright line stands out from its ground.
class Contrasts {
 public:
  explicit Contrasts(const Picture& cut) : width_(cut.width()) {
    for (int y = 0; y < kCutRows; ++y) {
      for (int x = 0; x < width_; ++x)
        levels_.push_back(cut.Level(x, y, 0) + cut.Level(x, y, 1) + cut.Level(x, y, 2));
    }
    const int ground = Quantile(levels_, 0.5);
    for (int& level : levels_) level = std::abs(level - ground);
    faintest_ = std::ranges::max(levels_) / 4;
  }

  int width() const { return width_; }
  int At(int x, int y) const { return levels_[y * width_ + x]; }
  // Above zero where there is ink.
  int InkAt(int x, int y) const { return At(x, y) - faintest_; }

 private:
  int width_;
  int faintest_;
  std::vector<int> levels_;
};

// The lean at which the edges of the letters stack best, which is above zero for italics.
double SlantOf(const Contrasts& line) {
  constexpr double kStep = 0.04;
  const auto sharpness = [&](double slant) {
    std::vector<double> edges(line.width() + kCutRows);
    for (int y = kLetterRows.begin; y < kLetterRows.end; ++y) {
      const double shift = kCutRows / 2.0 + slant * (y - kCutRows / 2.0);
      const auto whole = static_cast<int>(shift);
      for (int x = 1; x < line.width(); ++x) {
        const int edge = line.At(x, y) - line.At(x - 1, y);
        edges[x + whole] += edge * (1 + whole - shift);
        edges[x + whole + 1] += edge * (shift - whole);
      }
    }
    return std::inner_product(edges.begin(), edges.end(), edges.begin(), 0.0);
  };
  std::array<double, 11> all;
  constexpr int kUpright = 2;
  for (int i = 0; i < std::ssize(all); ++i) all[i] = sharpness((i - kUpright) * kStep);
  return static_cast<double>(std::ranges::max_element(all) - all.begin() - kUpright) * kStep;
}

struct Stroke {
  Stroke(Run run, int y) : bounds{run.begin, y, run.end, y + 1}, runs{{y, run}} {}
  void Absorb(Stroke&& other) {
    bounds = bounds | other.bounds;
    if (runs.size() < other.runs.size()) runs.swap(other.runs);
    runs.insert(runs.end(), other.runs.begin(), other.runs.end());
  }

  Rect bounds;
  std::vector<std::pair<int, Run>> runs;
};

bool Floats(Rect bounds, const Contrasts& line) {
  if (bounds.top == 0 || bounds.bottom > kLowestTickRow || bounds.height() < kShortestTick)
    return false;
  for (int y = bounds.bottom; y < bounds.bottom + kAccentGap; ++y) {
    if (line.InkAt((bounds.left + bounds.right) / 2, y) > 0) return false;
  }
  return true;
}

// From left to right.
std::vector<Stroke> FloatingStrokes(const Contrasts& line) {
  std::vector<Stroke> strokes;
  BlobFinder<Stroke> finder;
  for (int y = 0; y <= kCutRows; ++y) {
    std::vector<Run> runs;
    for (int x = 0; y < kCutRows && x < line.width(); ++x) {
      if (line.InkAt(x, y) <= 0) continue;
      if (runs.empty() || runs.back().end < x) runs.push_back({x, x});
      ++runs.back().end;
    }
    finder.AddRow(y, runs, [&](Stroke&& stroke) {
      if (Floats(stroke.bounds, line)) strokes.push_back(std::move(stroke));
    });
  }
  std::ranges::sort(strokes, {}, [](const Stroke& stroke) { return stroke.bounds.left; });
  return strokes;
}

Tick TickOf(const Stroke& stroke, const Contrasts& line, double slant) {
  std::array<double, kCutRows> weights = {};
  std::array<double, kCutRows> moments = {};
  double rise = 0;
  for (const auto& [y, run] : stroke.runs) {
    for (int x = run.begin; x < run.end; ++x) {
      const double ink = line.InkAt(x, y);
      weights[y] += ink;
      moments[y] += ink * x;
      rise += ink * (stroke.bounds.middle().y - y - 0.5);
    }
  }
  const int height = stroke.bounds.height();
  const int half = height / 2;
  const auto bend_from = [&](int y) {
    return (moments[y] / weights[y] - moments[y + half] / weights[y + half]) / half - slant;
  };
  const std::array halves = {bend_from(stroke.bounds.top),
                             bend_from(stroke.bounds.bottom - 1 - half)};
  return {std::ranges::max(halves, {}, [](double bend) { return std::abs(bend); }),
          rise / std::reduce(weights.begin(), weights.end()) / height};
}

}  // namespace

std::vector<Tick> TicksOf(const Picture& picture, const Box& line, const Box& word) {
  // In heights of the line. A short word has too few stems of its own.
  constexpr double kSurroundings = 1.5;
  constexpr double kLongestWord = 64;
  if (word.length > kLongestWord * line.height) return {};
  const double middle = line.Locate(word.middle).x + line.length / 2;
  const double reach = word.length / 2 + kSurroundings * line.height;
  const double scale = kCutRows / line.height;
  const Box part = line.Part(middle - reach, middle + reach);
  const Contrasts cut(Cut(picture, part, static_cast<int>(2 * reach * scale), kCutRows));
  std::vector<Stroke> strokes = FloatingStrokes(cut);
  std::erase_if(strokes, [&](const Stroke& stroke) {
    return std::abs(stroke.bounds.middle().x - cut.width() / 2.0) >
           word.length * scale / 2 + kShortestTick;
  });
  if (strokes.empty()) return {};
  const double slant = SlantOf(cut);
  std::vector<Tick> ticks;
  for (const Stroke& stroke : strokes) {
    const auto [x, y] = stroke.bounds.middle() * (1 / scale);
    ticks.push_back(TickOf(stroke, cut, slant));
    ticks.back().middle = part.At(x - reach, y - line.height / 2);
  }
  return ticks;
}

}  // namespace skiff::ocr
