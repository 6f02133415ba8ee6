#include "reading_order.h"

#include <algorithm>
#include <map>
#include <utility>

#include "columns.h"
#include "ink.h"
#include "page_axes.h"

namespace skiff::ocr {
namespace {

// Each row is sorted from the left.
std::vector<Block> RowsOf(Block block) {
  std::ranges::stable_sort(block, {}, &Placed::level);
  std::vector<Block> rows;
  for (const Placed& one : block) {
    const auto is_level_with = [&](const Placed& first) {
      return one.level - first.level <= 0.3 * (one.height + first.height);
    };
    if (rows.empty() || !is_level_with(rows.back().front())) rows.emplace_back();
    rows.back().push_back(one);
  }
  for (Block& row : rows) std::ranges::stable_sort(row, {}, &Placed::left);
  return rows;
}

// The stretches of the page's width that some lines cover, with no gutter in any.
class Cover {
 public:
  explicit Cover(double gutter) : gutter_(gutter) {}

  bool has_gutter() const { return rights_.size() > 1; }

  void Add(const Block& row) {
    for (const Placed& one : row) {
      double left = one.left;
      double right = one.right;
      auto next = rights_.upper_bound(right + gutter_);
      while (next != rights_.begin() && std::prev(next)->second + gutter_ >= left) {
        left = std::min(left, std::prev(next)->first);
        right = std::max(right, std::prev(next)->second);
        next = rights_.erase(std::prev(next));
      }
      rights_[left] = right;
    }
  }

 private:
  double gutter_;
  // By the left end of each.
  std::map<double, double> rights_;
};

// Runs of rows that either share a gutter, or have none.
std::vector<Block> SectionsOf(const std::vector<Block>& rows, double height) {
  // More than a blank line sets off a header, a footer or another part of the page.
  constexpr double kWidestBreak = 4.5;
  const auto distance_above = [&](size_t row) {
    return rows[row][0].level - rows[row - 1][0].level;
  };
  std::vector<Block> sections;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    Cover cover(kNarrowestGutter * height);
    bool has_gutter = false;
    for (; end < rows.size(); ++end) {
      Cover own(kNarrowestGutter * height);
      own.Add(rows[end]);
      cover.Add(rows[end]);
      const bool is_crossed = !cover.has_gutter() && (has_gutter || own.has_gutter());
      // A large title may stand over a middle column without being part of it.
      const bool follows_title =
          end == first + 1 && rows[first].size() == 1 && rows[first][0].height > 1.5 * height;
      if (end > first &&
          (is_crossed || follows_title || distance_above(end) > kWidestBreak * height))
        break;
      has_gutter = cover.has_gutter();
    }
    // A short heading under the first column belongs with what follows it.
    if (has_gutter && end < rows.size() && end > first + 2 && rows[end - 1].size() == 1 &&
        distance_above(end - 1) > 1.3 * distance_above(end)) {
      --end;
    }
    Block& section = sections.emplace_back();
    for (size_t row = first; row < end; ++row)
      section.insert(section.end(), rows[row].begin(), rows[row].end());
  }
  return sections;
}

void Emit(Block block, const RuleCounter& count_rules, int depth, std::vector<Line>& sorted) {
  constexpr int kDeepest = 4;
  if (block.empty()) return;
  const double height = LineHeight(block);
  for (Block& section : SectionsOf(RowsOf(std::move(block)), height)) {
    std::vector<Block> flows = SplitIntoFlows(section, count_rules);
    if (flows.size() > 1 && depth < kDeepest) {
      for (Block& flow : flows) Emit(std::move(flow), count_rules, depth + 1, sorted);
      continue;
    }
    for (const Block& row : RowsOf(std::move(section))) {
      for (const Placed& one : row) sorted.push_back(std::move(*one.line));
    }
  }
}

}  // namespace

void SortForReading(std::vector<Line>& lines, const Picture& picture, bool is_right_to_left) {
  std::vector<Box> inks(lines.size());
  std::ranges::transform(lines, inks.begin(), &Line::ink);
  const PageAxes axes(inks);
  const double side = is_right_to_left ? -1 : 1;
  const RuleCounter count_rules = [&](Vec from, Vec to) {
    constexpr double kStripWidth = 4;
    from = axes.Original({side * from.x, from.y});
    to = axes.Original({side * to.x, to.y});
    return CountRules(picture,
                      {(from + to) * 0.5, (to - from).unit(), (to - from).length(), kStripWidth});
  };

  constexpr double kLongestLabel = 8;
  Block body;
  Block asides;
  for (Line& line : lines) {
    const Box& ink = line.ink;
    const auto [x, y] = axes.Straightened(ink.middle);
    const bool is_across = std::abs(ink.along.y) > std::abs(ink.along.x);
    const double width = is_across ? ink.height : ink.length;
    if (is_across && ink.length > kLongestLabel * ink.height) {
      // As its own reader would hold the page.
      const Vec place = Box{{}, ink.along}.Locate(ink.middle);
      asides.push_back(
          {&line, place.x - ink.length / 2, place.x + ink.length / 2, place.y, ink.height});
    } else {
      body.push_back({&line, side * x - width / 2, side * x + width / 2, y, ink.height});
    }
  }
  std::vector<Line> sorted;
  Emit(std::move(body), count_rules, 0, sorted);
  Emit(std::move(asides), [](Vec, Vec) { return 0; }, 0, sorted);
  lines = std::move(sorted);
}

}  // namespace skiff::ocr
