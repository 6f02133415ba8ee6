#include "columns.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "script.h"

namespace skiff::ocr {
namespace {

// Lines between two gutters, sorted by level.
struct Column {
  double width() const { return right - left; }
  template <class Test>
  bool Most(const Test& test) const {
    return 2 * std::ranges::count_if(lines, test) > std::ssize(lines);
  }

  Block lines;
  double left;
  double right;
};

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

bool IsFigure(const LineOnPage& one) {
  const LetterCounts counts = CountLetters(one.line->text);
  return counts.digits >= counts.letters();
}

// Whether the column's lines follow each other closely, and most are of several words and fill
// `share` of its width.
bool IsProse(const Column& column, double share) {
  const double height = LineHeight(column.lines);
  const double shortest =
      std::max((column.lines.size() < 3 ? 12 : kNarrowestProse) * height, share * column.width());
  std::vector<double> pitches = {0};
  for (size_t i = 1; i < column.lines.size(); ++i)
    pitches.push_back(column.lines[i].level - column.lines[i - 1].level);
  return Quantile(std::move(pitches), 0.5) < 2.8 * height &&
         column.Most([&](const LineOnPage& one) {
           return one.width() >= shortest && !IsFigure(one) && !one.line->text.ends_with(':') &&
                  !one.line->text.ends_with("：");
         });
}

bool HasSentences(const Column& column) {
  // In a narrow column, lines are short but start in mid-sentence.
  const auto runs_on = [](const LineOnPage& one) {
    return one.line->words.size() >= 3 && CountLetters(one.line->text).letters() >= 8 &&
           !absl::ascii_isupper(one.line->text[0]);
  };
  const auto is_long = [](const LineOnPage& one) {
    return CountLetters(one.line->text).letters() >= kFewestInProse;
  };
  return (column.lines.size() >= 5 && column.Most(is_long)) ||
         (column.lines.size() >= 10 && column.Most(runs_on));
}

// Several columns of text count as one if a heading spans them.
bool HoldsColumns(const Column& column) {
  return HasSentences(column) && 2 * column.lines.size() > 3 * RowsOf(column.lines).size();
}

// The cells of a table within a column may outnumber its sentences.
Column WithoutCells(const Column& column) {
  const std::vector<Block> rows = RowsOf(column.lines);
  Column prose{{}, column.left, column.right};
  for (const Block& row : rows) {
    if (row.size() == 1) prose.lines.push_back(row[0]);
  }
  return 2 * prose.lines.size() > rows.size() ? prose : column;
}

// Whether two columns are running text, whatever else is beside them.
bool AreRunningText(const Column& a, const Column& b) {
  return HoldsColumns(a) || HoldsColumns(b) ||
         (HasSentences(WithoutCells(a)) && HasSentences(WithoutCells(b)) &&
          (IsProse(a, 0.85) || IsProse(b, 0.85)));
}

// The bullets or numbers of a list, which belong with the column after them.
bool IsMarkers(const Column& column) { return column.width() < 2 * LineHeight(column.lines); }

// The cells of a table share their rows, while the lines of a side bar keep their own pace.
bool AreOutOfStep(const Column& a, const Column& b) {
  const auto& [fewer, more] = std::minmax(
      a, b, [](const Column& x, const Column& y) { return x.lines.size() < y.lines.size(); });
  if (fewer.lines.size() < 3 || fewer.Most(IsFigure)) return false;
  // Wrapped cells and the turns of a conversation have a break for each line beside them.
  size_t pieces = 1;
  for (size_t i = 1; i < more.lines.size(); ++i)
    pieces += more.lines[i].level - more.lines[i - 1].level > 2.2 * more.lines[i].height ? 1 : 0;
  if (pieces >= fewer.lines.size()) return false;
  return fewer.Most([&](const LineOnPage& one) {
    const double tolerance = 0.3 * one.height;
    const auto next =
        std::ranges::lower_bound(more.lines, one.level - tolerance, {}, &LineOnPage::level);
    return next == more.lines.end() || next->level > one.level + tolerance;
  });
}

// Below a long blank there may be a picture, whose edges would count as rules.
double EndOfFirstRun(const Column& column) {
  const auto last = std::ranges::adjacent_find(
      column.lines,
      [](const LineOnPage& a, const LineOnPage& b) { return b.level - a.level > 8 * a.height; });
  return last != column.lines.end() ? last->level : column.lines.back().level;
}

bool AreRuledAcross(const Column& a, const Column& b, const Ground& ground) {
  const double top = std::max(a.lines.front().level, b.lines.front().level);
  const double bottom = std::min(EndOfFirstRun(a), EndOfFirstRun(b));
  const auto rows = static_cast<int>(std::min(a.lines.size(), b.lines.size()));
  // Rules are counted on both sides of the gutter, since a broken rule may run down it.
  const auto is_ruled_at = [&](double share) {
    const double x = std::lerp(a.right, b.left, share);
    const auto count = [&](double from, double to) {
      return to > from ? ground.count_rules({x, from}, {x, to}) : 0;
    };
    int rules = 0;
    double from = top;
    for (const LineOnPage& one : a.lines) {
      if (!one.overflows) continue;
      rules += count(from, std::min(one.level - 0.75 * one.height, bottom));
      from = std::max(from, one.level + 0.75 * one.height);
    }
    return rules + count(from, bottom) >= std::max(rows / 5, 2);
  };
  return is_ruled_at(0.25) && is_ruled_at(0.75);
}

bool FlankAnInset(const Column& a, const Column& b, const Ground& ground) {
  const double x = (a.right + b.left) / 2;
  const double top = std::max(a.lines.front().level, b.lines.front().level);
  const double bottom = std::min(a.lines.back().level, b.lines.back().level);
  return bottom > top && ground.has_inset({x, top}, {x, bottom});
}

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

void SortByCell(Block& block) {
  const std::vector<Column> cells = ColumnsOf(block, LineHeight(block));
  const auto is_wrapped = [](const Column& cell) { return cell.lines.size() > 1; };
  const auto wrapped = std::ranges::find_if(cells, is_wrapped);
  if (cells.size() < 2 || std::ranges::count_if(cells, is_wrapped) != 1 || wrapped->Most(IsFigure))
    return;
  block.clear();
  for (const Column& cell : cells) {
    for (const Block& row : RowsOf(cell.lines)) block.insert(block.end(), row.begin(), row.end());
  }
}

std::vector<Block> SplitIntoFlows(const Block& block, const Ground& ground) {
  const std::vector<Column> columns = ColumnsOf(block, LineHeight(block));
  // One column of short cells or of figures makes a table of them all.
  std::vector<double> widths;
  bool is_prose = !IsMarkers(columns.back());
  size_t most_lines = 0;
  for (const Column& column : columns) {
    if (IsMarkers(column)) continue;
    is_prose = is_prose && IsProse(column, 0.55);
    widths.push_back(column.width());
    most_lines = std::max(most_lines, column.lines.size());
  }
  is_prose = is_prose && most_lines >= 3 && std::ranges::max(widths) < 2 * std::ranges::min(widths);

  std::vector<Block> flows = {columns[0].lines};
  for (size_t i = 1; i < columns.size(); ++i) {
    const Column& before = columns[i - 1];
    const Column& next = columns[i];
    const auto are_apart = [&] {
      return (is_prose || AreRunningText(before, next) || AreOutOfStep(before, next)) &&
             !AreRuledAcross(before, next, ground);
    };
    if (!IsMarkers(before) && (FlankAnInset(before, next, ground) || are_apart()))
      flows.emplace_back();
    flows.back().insert(flows.back().end(), next.lines.begin(), next.lines.end());
  }
  return flows;
}

}  // namespace skiff::ocr
