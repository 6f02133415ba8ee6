#include "cells.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "absl/strings/ascii.h"
#include "script.h"

namespace skiff::ocr {
namespace {

using Rows = std::span<const Block>;

// What a line is to the one above it in its column, from the surest start of a cell.
enum class Link { kAfterBlank, kAfterShortLine, kNewSentence, kMayRunOn, kRunsOn };

bool HasSeveralWords(const LineOnPage& one) {
  return one.width() >= kNarrowestProse * one.height || std::ranges::count(one.line->text, ' ') > 1;
}

Link LinkOf(const LineOnPage& above, const LineOnPage& one, double margin, double leading) {
  if (one.level - above.level > leading) return Link::kAfterBlank;
  const std::u32string text = CodePointsOf(one.line->text);
  const bool is_unspaced = IsWrittenWithoutSpaces(text[0]);
  const size_t first_word = is_unspaced ? 1 : std::min(text.find(U' '), text.size());
  // The word's letters may be wider than most.
  const double needed = one.width() * (1.2 * first_word + 2) / (text.size() + 1.0);
  const bool may_wrap =
      HasSeveralWords(above) || (std::ranges::count(above.line->text, ' ') > 0 && !IsFigure(above));
  if (!may_wrap || above.right + needed < margin || one.level - above.level < one.height / 2)
    return Link::kAfterShortLine;
  if (EndsSentence(above.line->text)) return Link::kNewSentence;
  const bool starts_with_amount = absl::ascii_isdigit(one.line->text[0]) &&
                                  first_word < text.size() && !IsAmong(text[first_word - 1], U".)");
  const bool is_mid_sentence =
      is_unspaced || absl::ascii_islower(one.line->text[0]) || starts_with_amount;
  return is_mid_sentence && HasSeveralWords(above) ? Link::kRunsOn : Link::kMayRunOn;
}

// How far apart the lines of one cell may be. The cells that surely wrap show that best.
double LeadingOf(std::span<const Column> columns, double height) {
  constexpr double kUsual = 1.7;
  constexpr double kWidest = 1.95;
  std::vector<double> pitches;
  for (const auto& [lines, left, right] : columns) {
    for (size_t i = 1; i < lines.size(); ++i) {
      if (LinkOf(lines[i - 1], lines[i], right, kWidest * height) == Link::kRunsOn)
        pitches.push_back(lines[i].level - lines[i - 1].level);
    }
  }
  return pitches.size() < 3 ? kUsual * height : Quantile(std::move(pitches), 0.5) + 0.35 * height;
}

// Columns that may be a table's, and the clues to its rows.
class Cells {
 public:
  explicit Cells(std::span<const Column> columns) : columns_(columns.size()) {
    Block all;
    for (const Column& column : columns)
      all.insert(all.end(), column.lines.begin(), column.lines.end());
    height_ = LineHeight(all);
    rows_ = RowsOf(std::move(all));
    const double leading = LeadingOf(columns, height_);
    for (const Column& column : columns) {
      clues_[column.lines[0].line] = {&column};
      for (size_t i = 1; i < column.lines.size(); ++i) {
        const LineOnPage& above = column.lines[i - 1];
        const LineOnPage& one = column.lines[i];
        clues_[one.line] = {&column, LinkOf(above, one, column.right, leading),
                            one.level - above.level};
      }
    }
    for (size_t first = 0, end = 1; first < rows_.size(); first = end++) {
      while (end < rows_.size() && rows_[end][0].level - rows_[end - 1][0].level < leading) ++end;
      bands_.push_back(Rows(rows_).subspan(first, end - first));
    }
  }

  Pace FindPace() const {
    Tally tally;
    for (const Rows band : bands_) Weigh(band, tally);
    const auto [starts, evidence, waits, conflicts, clashes] = tally;
    // Prose may start two paragraphs together by chance, or one beside a new sentence.
    constexpr int kEnoughEvidence = 6;
    if (evidence - 4 * conflicts >= kEnoughEvidence && 5 * conflicts <= starts &&
        8 * waits >= starts)
      return Pace::kInStep;
    constexpr int kFewestClashes = 8;
    return clashes >= std::max(kFewestClashes, 2 * starts) ? Pace::kApart : Pace::kUnclear;
  }

  std::vector<Block> Records() const {
    std::vector<Block> records;
    for (const Rows band : bands_) {
      const bool is_whole = columns_ > 1 && HasOneWrappedCell(band);
      for (size_t first = 0, end = 1; first < band.size(); first = end++) {
        while (end < band.size() && (is_whole || LastGoesOn(band.subspan(first, end + 1 - first))))
          ++end;
        Block& record = records.emplace_back();
        for (const Column& cell : ColumnsOf(Joined(band.subspan(first, end - first)), height_))
          std::ranges::copy(Joined(RowsOf(cell.lines)), std::back_inserter(record));
      }
    }
    return records;
  }

 private:
  struct Clue {
    const Column* column;
    Link link = Link::kAfterBlank;
    // From the line above.
    std::optional<double> distance = {};
  };

  struct Tally {
    // Places where the columns start anew together, and how sure those are in all.
    int starts = 0;
    int evidence = 0;
    // The starts that some column waited for.
    int waits = 0;
    // Places where too few columns start anew, and those of them where another is in mid-sentence.
    int conflicts = 0;
    int clashes = 0;
  };

  // The clues are of lines that would start one row of the table.
  void WeighStart(const std::vector<Clue>& clues, Tally& tally) const {
    const Link most = std::ranges::max(clues, {}, &Clue::link).link;
    if (2 * clues.size() <= columns_ || most == Link::kRunsOn) {
      ++tally.conflicts;
      tally.clashes += most == Link::kRunsOn ? 1 : 0;
      return;
    }
    ++tally.starts;
    tally.evidence += clues.size() > 2 ? 1 : 0;
    tally.evidence += most == Link::kAfterBlank ? 3 : most == Link::kMayRunOn ? 1 : 2;
    const auto [nearest, farthest] = std::ranges::minmax(clues, {}, &Clue::distance);
    if (nearest.distance && farthest.distance)
      tally.waits += *farthest.distance - *nearest.distance > 0.55 * height_ ? 1 : 0;
  }

  void Weigh(Rows band, Tally& tally) const {
    // The first line of each column, at whatever level.
    std::vector<Clue> openings;
    for (const Block& row : band) {
      std::vector<Clue> clues;
      for (const LineOnPage& one : row) {
        Clue clue = clues_.at(one.line);
        // In a narrow column of prose, many lines are short.
        if (clue.link != Link::kAfterBlank && absl::ascii_islower(one.line->text[0]))
          clue.link = Link::kRunsOn;
        const bool is_first = std::ranges::count(openings, clue.column, &Clue::column) == 0;
        (is_first ? openings : clues).push_back(clue);
      }
      const auto starts_anew = [](const Clue& clue) { return clue.link <= Link::kAfterShortLine; };
      // A column that has several lines in a row holds a table or a formula, and is not part of
      // one.
      const auto column_of = [&](const LineOnPage& one) { return clues_.at(one.line).column; };
      if (std::ranges::adjacent_find(row, {}, column_of) != row.end()) {
        ++tally.conflicts;
      } else if (std::ranges::any_of(clues, starts_anew)) {
        WeighStart(clues, tally);
      }
    }
    if (band.data() != rows_.data()) WeighStart(openings, tally);
  }

  // The other cells of such a row may stand at any level beside it.
  bool HasOneWrappedCell(Rows band) const {
    constexpr size_t kTallestCell = 6;
    const std::vector<Column> cells = ColumnsOf(Joined(band), height_);
    const auto is_wrapped = [](const Column& cell) { return cell.lines.size() > 1; };
    const auto wrapped = std::ranges::find_if(cells, is_wrapped);
    return cells.size() > 1 && std::ranges::count_if(cells, is_wrapped) == 1 &&
           !wrapped->Most(IsFigure) && band.size() <= kTallestCell;
  }

  // Whether the last row of text belongs with those before it.
  bool LastGoesOn(Rows rows) const {
    const Block& row = rows.back();
    const Block& above = rows.end()[-2];
    // Cells that are centred beside each other have their lines between each other's.
    const bool is_between = row[0].level - above[0].level < row[0].height;
    const auto link_of = [&](const LineOnPage& one) { return clues_.at(one.line).link; };
    const auto [least, most] = std::ranges::minmax(row | std::views::transform(link_of));
    const bool is_spaced = bands_.size() > 2;
    const auto is_cut_short = [&](const LineOnPage& one) {
      return link_of(one) == Link::kAfterShortLine;
    };
    if (columns_ < 2 || std::ranges::any_of(row, is_cut_short)) return false;
    if (least == Link::kAfterBlank) return is_between || (is_spaced && most == Link::kRunsOn);
    return most == Link::kRunsOn || row.size() < rows[0].size() || is_between ||
           (is_spaced && std::ranges::all_of(above, HasSeveralWords));
  }

  size_t columns_;
  double height_;
  std::vector<Block> rows_;
  // The runs of rows between blanks that cross all columns.
  std::vector<Rows> bands_;
  std::map<const Line*, Clue> clues_;
};

}  // namespace

Pace PaceOf(std::span<const Column> columns) {
  return columns.size() > 1 ? Cells(columns).FindPace() : Pace::kUnclear;
}

std::vector<Block> RecordsOf(Block table) {
  const double height = LineHeight(table);
  const std::vector<Column> columns = ColumnsOf(std::move(table), height);
  return Cells(columns).Records();
}

}  // namespace skiff::ocr
