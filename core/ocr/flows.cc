#include "flows.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "cells.h"
#include "script.h"

namespace skiff::ocr {
namespace {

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

// Whether the line is of several words, and about as wide as its column.
bool Fills(const LineOnPage& one, const Column& column) {
  const std::string& text = one.line->text;
  return one.width() > std::max(0.8 * column.width(), 12 * one.height) &&
         CountLetters(text).letters() >= kFewestInProse &&
         (std::ranges::count(text, ' ') > 1 || IsWrittenWithoutSpaces(CodePointsOf(text)[0]));
}

// Whether some lines fill the column and run on into the next. Cells, formulas and headings may
// outnumber them.
bool HasPassage(const Column& column) {
  constexpr int kFewestLines = 5;
  const std::vector<Block> rows = RowsOf(column.lines);
  int count = 0;
  for (size_t i = 1; i < rows.size(); ++i) {
    const LineOnPage& one = rows[i - 1][0];
    const LineOnPage& next = rows[i][0];
    if (Fills(one, column) && next.level - one.level < 2 * one.height &&
        !absl::ascii_isupper(next.line->text[0]))
      ++count;
  }
  return count >= kFewestLines;
}

// Whether a band of short cells runs through both, as a table that spans them does.
bool ShareATable(const Column& a, const Column& b) {
  constexpr int kFewestRows = 3;
  const auto is_cells = [&](const Block& row) {
    return row.size() > 3 && row.front().left < a.right && row.back().right > b.left;
  };
  const auto is_full = [&](const LineOnPage& one) {
    return Fills(one, one.left < a.right ? a : b);
  };
  const auto is_table = [&](const Block& band) {
    return std::ranges::none_of(band, is_full) &&
           std::ranges::count_if(RowsOf(band), is_cells) >= kFewestRows;
  };
  return std::ranges::any_of(BandsOf(Joined(std::array{a.lines, b.lines}), LineHeight(a.lines)),
                             is_table);
}

// Whether two columns are running text, whatever else is beside them.
bool AreRunningText(const Column& a, const Column& b) {
  const auto is_beside_passage = [](const Column& own, const Column& other) {
    const auto is_full = [&](const LineOnPage& one) { return Fills(one, own); };
    return std::ranges::count_if(own.lines, is_full) > 1 && HasPassage(other);
  };
  return HoldsColumns(a) || HoldsColumns(b) ||
         ((is_beside_passage(a, b) || is_beside_passage(b, a)) && !ShareATable(a, b)) ||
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

// The numbers at the column's right edge. There are none unless nearly all that is there is a whole
// number, and they never fall.
std::vector<int> RisingNumbersIn(const Column& column) {
  std::vector<int> numbers;
  size_t count = 0;
  for (const LineOnPage& one : column.lines) {
    if (one.right < column.right - one.height / 2) continue;
    ++count;
    const std::string_view text = one.line->text;
    if (int number = 0; absl::SimpleAtoi(text.substr(text.find_last_of(" .") + 1), &number))
      numbers.push_back(number);
  }
  if (5 * numbers.size() < 4 * count || !std::ranges::is_sorted(numbers)) return {};
  return numbers;
}

// Whether a table of contents goes on at the top of that column.
bool ContinuesContents(std::span<const Column> columns, size_t at) {
  constexpr size_t kFewestEntries = 5;
  // The numbers of sections, and dots, may outnumber the titles.
  const auto has_titles = [](const Column& column) {
    return 4 * std::ranges::count_if(column.lines, IsFigure) < 3 * std::ssize(column.lines);
  };
  if (!has_titles(columns[0]) || !has_titles(columns[at])) return false;
  const std::vector<int> before = RisingNumbersIn(columns[at - 1]);
  std::vector<int> after = RisingNumbersIn(columns[at]);
  if (after.empty() && at + 1 < columns.size()) after = RisingNumbersIn(columns[at + 1]);
  return before.size() >= kFewestEntries && after.size() > 1 && before.front() < before.back() &&
         before.back() <= after.front() && after.front() < 2 * before.back();
}

// A draft has its lines numbered in the margin. Beside several columns, those belong with none.
bool NumbersLinesOf(const Column& margin, const Column& text) {
  constexpr size_t kFewestNumbers = 15;
  return RisingNumbersIn(margin).size() >= kFewestNumbers && HoldsColumns(text);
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

}  // namespace

std::vector<Block> SplitIntoFlows(const Block& block, const Ground& ground) {
  const std::vector<Column> columns = ColumnsOf(block, LineHeight(block));
  if (PaceOf(columns) == Pace::kInStep) return {block};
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
      const Pace pace = PaceOf({&before, 2});
      const bool is_beside_prose = pace == Pace::kApart && (HasPassage(before) || HasPassage(next));
      return pace != Pace::kInStep &&
             (is_prose || is_beside_prose || AreRunningText(before, next) ||
              AreOutOfStep(before, next)) &&
             !AreRuledAcross(before, next, ground);
    };
    if (ContinuesContents(columns, i) || NumbersLinesOf(before, next) ||
        (!IsMarkers(before) && (FlankAnInset(before, next, ground) || are_apart())))
      flows.emplace_back();
    flows.back().insert(flows.back().end(), next.lines.begin(), next.lines.end());
  }
  return flows;
}

}  // namespace skiff::ocr
