#include "columns.h"

#include <algorithm>
#include <cmath>

#include "script.h"

namespace skiff::ocr {
namespace {

// A line that spans columns has nothing beside it. One that overflows has, and the rows around it
// keep the gutter open.
double RightMarginOf(const LineOnPage& one, std::span<const LineOnPage> around, double height) {
  constexpr int kFewestRows = 3;
  const auto is_prose = [&](const LineOnPage& other) {
    return other.line != one.line && other.width() >= kNarrowestProse * height;
  };
  bool has_neighbour = false;
  int starts = 0;
  double next_column = one.right + height;
  for (const LineOnPage& other : around) {
    const double gap = other.left - one.right;
    if (gap < -6 * height || gap > 4 * height || other.height > 1.5 * height) continue;
    has_neighbour |= 2 * std::abs(other.level - one.level) < other.height + one.height;
    if (gap > height || !is_prose(other)) continue;
    ++starts;
    next_column = std::min(next_column, other.left);
  }
  if (!has_neighbour || starts < kFewestRows) return one.right;

  const double middle = (one.left + one.right) / 2;
  int ends = 0;
  double margin = middle;
  for (const LineOnPage& other : around) {
    if (!is_prose(other) || other.right < middle ||
        other.right > next_column - kNarrowestGutter * height)
      continue;
    ++ends;
    margin = std::max(margin, other.right);
  }
  return ends >= kFewestRows ? margin : one.right;
}

}  // namespace

double LineHeight(const Block& block) {
  std::vector<double> heights(block.size());
  std::ranges::transform(block, heights.begin(), &LineOnPage::height);
  return Quantile(std::move(heights), 0.5);
}

std::vector<Block> RowsOf(Block block) {
  std::ranges::stable_sort(block, {}, &LineOnPage::level);
  std::vector<Block> rows;
  for (const LineOnPage& one : block) {
    const auto is_level_with = [&](const LineOnPage& first) {
      return one.level - first.level <= 0.3 * (one.height + first.height);
    };
    if (rows.empty() || !is_level_with(rows.back().front())) rows.emplace_back();
    rows.back().push_back(one);
  }
  for (Block& row : rows) std::ranges::stable_sort(row, {}, &LineOnPage::left);
  return rows;
}

Block Joined(std::span<const Block> rows) {
  Block block;
  for (const Block& row : rows) block.insert(block.end(), row.begin(), row.end());
  return block;
}

std::vector<Column> ColumnsOf(Block block, double height) {
  std::ranges::stable_sort(block, {}, &LineOnPage::left);
  std::vector<Column> columns;
  for (const LineOnPage& one : block) {
    if (columns.empty() || one.left > columns.back().right + kNarrowestGutter * height)
      columns.push_back({{}, one.left, one.right});
    columns.back().lines.push_back(one);
    columns.back().right = std::max(columns.back().right, one.right);
  }
  for (Column& column : columns) std::ranges::stable_sort(column.lines, {}, &LineOnPage::level);
  return columns;
}

std::vector<Block> BandsOf(Block section, double height) {
  std::ranges::stable_sort(section, {}, &LineOnPage::level);
  std::vector<Block> bands;
  double bottom = 0;
  for (const LineOnPage& one : section) {
    if (bands.empty() || one.level - one.height / 2 > bottom + 1.2 * height) bands.emplace_back();
    bottom = bands.back().empty() ? one.level + one.height / 2
                                  : std::max(bottom, one.level + one.height / 2);
    bands.back().push_back(one);
  }
  return bands;
}

bool IsFigure(const LineOnPage& one) {
  const LetterCounts counts = CountLetters(one.line->text);
  return counts.digits >= counts.letters();
}

void TrimOverflows(Block& block) {
  if (block.empty()) return;
  const double height = LineHeight(block);
  Block by_level = block;
  std::ranges::stable_sort(by_level, {}, &LineOnPage::level);
  const auto first_below = [&](double level) {
    return std::ranges::lower_bound(by_level, level, {}, &LineOnPage::level);
  };
  const double reach = 10 * height;
  for (LineOnPage& one : block) {
    if (one.width() < kNarrowestProse * height) continue;
    const double margin = RightMarginOf(
        one, {first_below(one.level - reach), first_below(one.level + reach)}, height);
    one.overflows = margin < one.right - height / 4;
    if (one.overflows) one.right = margin;
  }
}

}  // namespace skiff::ocr
