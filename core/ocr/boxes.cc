#include "boxes.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace skiff::ocr {
namespace {

// Neighbouring pixels of one row that are text.
struct Run {
  int y;
  int first;
  int last;
  // An earlier run of the same blob, or else its own position.
  size_t parent;
};

size_t RootOf(std::vector<Run>& runs, size_t run) {
  while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

// With `dilate`, a pixel also makes text of those to its right and below it.
void AppendRuns(const ProbabilityMap& map, const BoxRules& rules, int y, std::vector<Run>& runs) {
  const auto threshold = static_cast<float>(rules.pixel_threshold);
  const float* row = map.row(y);
  const float* above = rules.dilate && y > 0 ? map.row(y - 1) : row;
  for (int x = 0; x < map.width; ++x) {
    if (!(row[x] > threshold || above[x] > threshold)) continue;
    const int last = rules.dilate ? std::min(x + 1, map.width - 1) : x;
    if (runs.empty() || runs.back().y != y || runs.back().last + 1 < x)
      runs.push_back({y, x, last, runs.size()});
    runs.back().last = last;
  }
}

// For each set of pixels that touch at a side or a corner, the ends of its runs.
std::vector<std::vector<Vec>> FindBlobs(const ProbabilityMap& map, const BoxRules& rules) {
  std::vector<Run> runs;
  for (size_t y = 0, above = 0; y < map.height; ++y) {
    const size_t row_start = runs.size();
    AppendRuns(map, rules, static_cast<int>(y), runs);
    for (size_t run = row_start; run < runs.size() && above < row_start;) {
      if (runs[above].first <= runs[run].last + 1 && runs[run].first <= runs[above].last + 1) {
        const auto [earlier, later] = std::minmax({RootOf(runs, above), RootOf(runs, run)});
        runs[later].parent = earlier;
      }
      ++(runs[above].last < runs[run].last ? above : run);
    }
    above = row_start;
  }
  std::vector<std::vector<Vec>> blobs;
  std::vector<size_t> blob_of(runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    const size_t root = RootOf(runs, i);
    if (root == i) {
      blob_of[i] = blobs.size();
      blobs.emplace_back();
    }
    for (const int x : {runs[i].first, runs[i].last})
      blobs[blob_of[root]].push_back({1.0 * x, 1.0 * runs[i].y});
  }
  return blobs;
}

Quad Truncated(Quad quad) {
  // A corner that is meant to be whole may have come out just below.
  constexpr double kSlack = 1e-6;
  for (Vec& corner : quad.corners)
    corner = {std::trunc(corner.x + kSlack), std::trunc(corner.y + kSlack)};
  return quad;
}

// Of the pixels within a convex quad or on its edges.
double MeanWithin(const ProbabilityMap& map, const Quad& quad) {
  const auto [top, bottom] = std::ranges::minmax(quad.corners, {}, &Vec::y);
  double sum = 0;
  int64_t count = 0;
  for (int y = std::max(static_cast<int>(top.y), 0); y <= bottom.y && y < map.height; ++y) {
    double left = map.width;
    double right = -1;
    for (int i = 0; i < 4; ++i) {
      const auto [a, b] =
          std::ranges::minmax({quad.corners[i], quad.corners[(i + 1) % 4]}, {}, &Vec::y);
      if (y < a.y || y > b.y || a.y == b.y) continue;
      for (const double level : {std::max(y - 0.5, a.y), std::min(y + 0.5, b.y)}) {
        const double x = a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y);
        left = std::min(left, x);
        right = std::max(right, x);
      }
    }
    const int begin = std::clamp(static_cast<int>(std::ceil(left)), 0, map.width);
    const int end = std::clamp(static_cast<int>(std::floor(right)) + 1, begin, map.width);
    sum += std::reduce(map.row(y) + begin, map.row(y) + end);
    count += end - begin;
  }
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

// The rectangle around all the pixels within `distance` of a quad.
Quad Grown(const Quad& quad, double distance) {
  constexpr double kTurn = 2 * std::numbers::pi;
  // Chords that stay within a quarter of a pixel of their arcs.
  const double step = std::min(2 * std::acos(1 - std::min(0.25 / distance, 0.25)), kTurn / 4);
  const auto outward = [&](int edge) {
    const Vec along = quad.corners[(edge + 1) % 4] - quad.corners[edge];
    return std::atan2(-along.x, along.y);
  };
  std::vector<Vec> outline;
  for (int i = 0; i < 4; ++i) {
    const double from = outward((i + 3) % 4);
    const double arc = std::fmod(outward(i) - from + kTurn, kTurn);
    const int chords = std::max(static_cast<int>(std::lround(arc / step)), 1);
    for (int chord = 0; chord <= chords; ++chord) {
      const double angle = from + (chord < chords ? chord * step : arc);
      const Vec point = quad.corners[i] + Vec{std::cos(angle), std::sin(angle)} * distance;
      outline.push_back({std::round(point.x), std::round(point.y)});
    }
  }
  return TightestRectangle(std::move(outline));
}

}  // namespace

std::vector<Quad> FindBoxes(const ProbabilityMap& map, const BoxRules& rules) {
  constexpr double kThinnestCore = 3;
  constexpr double kThinnestBox = 5;
  std::vector<Quad> boxes;
  for (std::vector<Vec>& blob : FindBlobs(map, rules)) {
    const Quad core = TightestRectangle(std::move(blob));
    const double width = core.width();
    const double height = core.height();
    if (std::min(width, height) < kThinnestCore) continue;
    if (!(MeanWithin(map, Truncated(core)) >= rules.box_threshold)) continue;
    const Quad box =
        Grown(Truncated(core), rules.unclip_ratio * width * height / (2 * (width + height)));
    if (std::min(box.width(), box.height()) >= kThinnestBox) boxes.push_back(box);
  }
  return boxes;
}

}  // namespace skiff::ocr
