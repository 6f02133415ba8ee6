#include "core/document/layout/figures.h"

#include "core/ocr/columns.h"

namespace skiff::document {
namespace {

// Along each side of a figure.
constexpr int kFewestCells = 5;

// Cells of the page's grid that show a part of a picture, and touch.
struct Patch {
  Patch(vision::Run run, int y) : runs{{run.begin, y, run.end, y + 1}}, off_rules(run.sum) {}
  void Absorb(Patch&& other) {
    if (other.runs.size() > runs.size()) std::swap(runs, other.runs);
    runs.insert(runs.end(), other.runs.begin(), other.runs.end());
    off_rules += other.off_rules;
  }

  Rect BoundsWithin(Rect part) const {
    std::optional<Rect> bounds;
    for (const Rect run : runs) {
      if (const Rect held = run & part; !held.empty()) bounds = bounds.value_or(held) | held;
    }
    return bounds.value_or(Rect{});
  }

  std::vector<Rect> runs;
  // How many of the cells no level rule runs through.
  double off_rules;
};

// The usual shade at the corners of the lines.
int PaperOf(const Picture& picture, const Lines& lines) {
  std::vector<int> levels;
  for (const Line* line : lines) {
    for (const Vec corner : line->outline.corners()) {
      const Rect pixel = PixelAt(corner) & picture.bounds();
      if (!pixel.empty()) levels.push_back(picture.Level(pixel.left, pixel.top, 1));
    }
  }
  return levels.empty() ? 255 : Quantile(std::move(levels), 0.5);
}

// A drawing has sharp edges. A photograph may be soft, but is not even, as a panel or a desk is.
bool IsPictured(const Picture& picture, Rect cell, int paper) {
  constexpr int kSharp = 64;
  constexpr int kSoft = 8;
  const int step = std::max(cell.width() / 10, 1);
  const Vec middle = cell.middle();
  int least = 255;
  int most = 0;
  // By quarters of the cell, over which noise evens out.
  std::array<int, 4> sums = {};
  std::array<int, 4> counts = {};
  for (int y = cell.top; y < cell.bottom; y += step) {
    for (int x = cell.left; x < cell.right; x += step) {
      const int level = picture.Level(x, y, 1);
      least = std::min(least, level);
      most = std::max(most, level);
      const int quarter = (y < middle.y ? 0 : 2) + (x < middle.x ? 0 : 1);
      sums[quarter] += level;
      ++counts[quarter];
    }
  }
  if (most - least >= kSharp) return true;
  if (std::ranges::min(counts) == 0 || (least <= paper + kSharp && most >= paper - kSharp))
    return false;
  std::array<int, 4> means;
  std::ranges::transform(sums, counts, means.begin(), std::divides());
  return std::ranges::max(means) - std::ranges::min(means) >= kSoft;
}

// What has those bounds in the picture, if it leans as the page does.
Area AreaWithin(Rect bounds, const Frame& frame) {
  const Area around = frame.AreaOf(Box::Of(bounds));
  const auto within = [](Extent loose, int size) {
    return loose.Grown(std::max(size - loose.size(), -loose.size() / 4));
  };
  return {within(around.x, bounds.width()), within(around.y, bounds.height())};
}

bool HoldsOnlyLabels(const Area& area, const Lines& lines, const Frame& frame) {
  constexpr int kLongestLabel = 30;
  Lines inside;
  double covered = 0;
  for (Line* line : lines) {
    const Area own = frame.AreaOf(line->ink);
    const double depth = std::min(Overlap(own.x, area.x), Overlap(own.y, area.y));
    // The prose around a figure may graze it.
    if (depth <= (line->characters >= ocr::kFewestInProse ? own.y.size() / 2 : 0)) continue;
    if (line->characters > kLongestLabel) return false;
    inside.push_back(line);
    covered += own.size();
  }
  const int64_t rows_of_cells =
      std::ranges::count_if(frame.RowsOf(inside), [](const Lines& row) { return row.size() > 1; });
  return covered < 0.05 * area.size() && rows_of_cells < 3 && 2 * inside.size() <= lines.size();
}

// The figure that those cells of the grid would be.
std::optional<Area> FigureAt(Rect cells, int side, const Lines& lines, const Frame& frame) {
  if (std::min(cells.width(), cells.height()) < kFewestCells) return std::nullopt;
  const Area area = AreaWithin(cells.Grown(-1).Scaled(side).Grown(side / 2), frame);
  return HoldsOnlyLabels(area, lines, frame) ? std::optional(area) : std::nullopt;
}

// The figures of two columns may touch across the gutter. Their joint bounds then take in prose,
// at whose start or end they part.
std::vector<Area> FiguresIn(const Patch& patch, Rect grid, int side, const Lines& lines,
                            const Frame& frame) {
  constexpr int kMostTries = 4;
  const Rect cells = patch.BoundsWithin(grid);
  if (std::min(cells.width(), cells.height()) < kFewestCells) return {};
  // The empty cells of a table show nothing but its rules.
  if (patch.off_rules < kFewestCells) return {};
  if (const std::optional<Area> whole = FigureAt(cells, side, lines, frame)) return {*whole};
  for (int tries = 0; const Line* line : lines) {
    const Rect prose = line->ink.bounds().Scaled(1.0 / side);
    if (line->characters < ocr::kFewestInProse || (prose & cells).empty()) continue;
    for (const int gutter : {prose.left - 1, prose.right}) {
      const auto figure_between = [&](int left, int right) {
        return FigureAt(patch.BoundsWithin({left, 0, right, grid.bottom}), side, lines, frame);
      };
      const std::optional<Area> first = figure_between(0, gutter - 1);
      const std::optional<Area> second = figure_between(gutter + 2, grid.right);
      if (first && second) return {*first, *second};
    }
    if (++tries == kMostTries) break;
  }
  return {};
}

// It takes in those that it overlaps.
void AddFigure(Area area, std::vector<Area>& areas) {
  const auto absorb = [&](const Area& other) {
    if (Overlap(other, area) == 0) return false;
    area = area | other;
    return true;
  };
  while (std::erase_if(areas, absorb) > 0) continue;
  areas.push_back(area);
}

// The bars of a chart stand on one axis, which may be too faint to join their patches.
void JoinOnAxis(const Rule& axis, const Lines& lines, const Frame& frame,
                std::vector<Area>& areas) {
  const auto bars = std::ranges::partition(areas, [&](const Area& area) {
    return std::abs(area.y.to - axis.at) > frame.line_height() || Overlap(area.x, axis.extent) <= 0;
  });
  if (bars.size() < 2) return;
  Area chart = bars[0];
  for (const Area& bar : bars) chart = chart | bar;
  if (HoldsOnlyLabels(chart, lines, frame)) AddFigure(chart, areas);
}

}  // namespace

std::vector<Area> FindFigures(const Frame& frame, const Lines& lines, const Rules& rules,
                              std::span<const Area> taken) {
  const Picture& picture = frame.picture();
  const auto side = static_cast<int>(std::max(frame.line_height(), 8.0));
  const Rect grid = picture.bounds().Scaled(1.0 / side);
  // Cells overlap, so that an edge between two of them is seen.
  const int overlap = side / 8;
  std::vector<bool> is_explained(grid.area());
  std::vector<bool> is_ruled(grid.area());
  const auto flag = [&](const Box& box, std::vector<bool>& flags) {
    const Rect cells = box.bounds().Grown(overlap).Scaled(1.0 / side) & grid;
    for (int64_t y = cells.top; y < cells.bottom; ++y) {
      for (int x = cells.left; x < cells.right; ++x) flags[y * grid.right + x] = true;
    }
  };
  for (const Line* line : lines) {
    flag(line->outline, is_explained);
    flag(line->ink, is_explained);
  }
  for (const Area& area : taken)
    flag(frame.BoxOf({area.x.Grown(side / 2.0), area.y.Grown(side / 2.0)}), is_explained);
  for (const Rule& rule : rules.level) {
    // A piece at a time, since it may lean.
    const Box box = frame.BoxOf({rule.extent, Extent{rule.at, rule.at}.Grown(overlap)});
    for (int from = -side; from < box.length + side; from += side)
      flag(box.Part(from, from + side), is_ruled);
  }

  std::vector<Area> areas;
  const auto add = [&](const Patch& patch) {
    for (const Area& area : FiguresIn(patch, grid, side, lines, frame)) AddFigure(area, areas);
  };
  const int paper = PaperOf(picture, lines);
  vision::BlobFinder<Patch> finder;
  for (int y = 0; y <= grid.bottom; ++y) {
    frame.limits().CheckTime();
    std::vector<vision::Run> runs;
    for (int x = 0; x < grid.right && y < grid.bottom; ++x) {
      const Rect cell = Rect{x, y, x + 1, y + 1}.Scaled(side).Grown(overlap) & picture.bounds();
      if (is_explained[int64_t{y} * grid.right + x] || !IsPictured(picture, cell, paper)) continue;
      if (runs.empty() || runs.back().end < x) runs.push_back({x, x});
      runs.back().end = x + 1;
      runs.back().sum += is_ruled[int64_t{y} * grid.right + x] ? 0 : 1;
    }
    finder.AddRow(y, runs, add);
  }
  for (const Rule& rule : rules.level) JoinOnAxis(rule, lines, frame, areas);
  std::erase_if(areas, [&](const Area& area) {
    return !HoldsOnlyLabels(area, lines, frame) ||
           std::ranges::any_of(taken, [&](const Area& other) { return Overlap(area, other) > 0; });
  });
  return areas;
}

}  // namespace skiff::document
