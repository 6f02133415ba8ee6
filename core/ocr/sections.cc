#include "sections.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

#include "absl/strings/ascii.h"
#include "script.h"

namespace skiff::ocr {
namespace {

using Rows = std::span<const Block>;

// The stretches of the page's width that some lines cover, with no gutter in any.
class Cover {
 public:
  explicit Cover(double gutter) : gutter_(gutter) {}

  size_t size() const { return rights_.size(); }
  bool has_gutter() const { return rights_.size() > 1; }

  void Add(const Block& row) {
    for (const LineOnPage& one : row) {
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
  // The right end of each stretch, by its left end.
  std::map<double, double> rights_;
};

double DistanceAbove(Rows rows, size_t row) { return rows[row][0].level - rows[row - 1][0].level; }

double AdvanceOf(const LineOnPage& one) { return one.width() / std::max(one.line->characters, 1); }

// A title may have been found in pieces. A line that is tall only for its first letter is none.
bool IsTitleOver(const Block& row, const Block& next, double height) {
  const auto is_small = [&](const LineOnPage& one) { return one.height <= 1.5 * height; };
  const auto are_apart = [](const LineOnPage& a, const LineOnPage& b) {
    return b.left - a.right > 0.7 * a.height;
  };
  return !is_small(std::ranges::max(row, {}, &LineOnPage::height)) &&
         std::ranges::adjacent_find(row, are_apart) == row.end() &&
         (next.size() > 1 || std::abs(row[0].left - next[0].left) > height ||
          AdvanceOf(row[0]) > 1.2 * AdvanceOf(next[0]));
}

// Columns may happen to share a gutter with the table above them, until a long line closes it.
// Given the rows of such a section and then that line's, this finds the row at which the columns
// start.
size_t StartOfColumns(Rows rows, double height) {
  constexpr size_t kMostRowsOfTable = 8;
  const size_t last = rows.size() - 1;
  Cover cover(kNarrowestGutter * height);
  cover.Add(rows[last]);
  size_t earliest = last;
  for (size_t row = last - 1; row > 0; --row) {
    cover.Add(rows[row]);
    if (cover.has_gutter()) earliest = row;
  }
  const size_t start = std::ranges::max(
      std::views::iota(earliest, std::min(earliest + kMostRowsOfTable, rows.size())), {},
      [&](size_t row) { return DistanceAbove(rows, row); });
  return DistanceAbove(rows, start) > std::max(1.2 * DistanceAbove(rows, last), 2 * height) ? start
                                                                                            : last;
}

// The size of the type that fills the columns, as the advance of a letter. Captions may be smaller.
std::optional<double> TypeOfFullLines(const Block& block, std::span<const Column> columns) {
  std::vector<double> advances;
  for (const LineOnPage& one : block) {
    const auto column = std::ranges::lower_bound(columns, one.left, {}, &Column::right);
    if (column != columns.end() && one.width() > 0.8 * column->width() &&
        one.line->characters >= kFewestInProse)
      advances.push_back(AdvanceOf(one));
  }
  if (advances.size() < 2) return std::nullopt;
  return Quantile(std::move(advances), 0.6);
}

// Columns may go on after a blank that crosses them all: by chance, or because all but one have
// ended. Their text then wraps at the same margins, and is not smaller, as footnotes are.
bool ResumesColumns(Rows above, Rows below, double height) {
  constexpr size_t kMostRows = 60;
  const Block before = Joined(above.last(std::min(above.size(), kMostRows)));
  const std::vector<Column> columns = ColumnsOf(before, height);
  const auto fits = [&](const LineOnPage& one) {
    const auto column = std::ranges::lower_bound(columns, one.left, {}, &Column::right);
    return column != columns.end() && one.left > column->left - height &&
           one.right < column->right + 2 * height && !one.overflows;
  };
  below = below.first(std::min(below.size(), kMostRows));
  below = {below.begin(), std::ranges::find_if_not(below, [&](const Block& row) {
             return std::ranges::all_of(row, fits);
           })};
  const Block after = Joined(below);
  const std::optional<double> type = TypeOfFullLines(before, columns);
  const std::optional<double> next_type = TypeOfFullLines(after, columns);
  if (columns.size() < 2 || !type || !next_type || *next_type < 0.92 * *type) return false;

  // A table or a formula that spans the columns may have a gap where they do.
  const auto is_in_pieces = [&](const Block& row) { return row.size() > columns.size() + 1; };
  if (std::ranges::any_of(below | std::views::take(3), is_in_pieces)) return false;

  const LineOnPage& first = after[0];
  const auto ends_early = [&](const Column& one) {
    return one.lines.back().level < before.back().level - 2 * height;
  };
  // A heading with nothing beside it starts new columns, unless it is in the last that is left.
  if (below[0].size() == 1 && first.left < columns[0].right &&
      first.width() < 0.8 * columns[0].width() &&
      (ColumnsOf(after, height).size() > 1 || std::ranges::none_of(columns, ends_early)))
    return false;
  // A sentence may show that it goes on at the top of the next column.
  const LineOnPage& last = columns[0].lines.back();
  return !(last.width() > 0.8 * columns[0].width() && !EndsSentence(last.line->text) &&
           absl::ascii_islower(columns[1].lines[0].line->text[0]) &&
           absl::ascii_isupper(first.line->text[0]));
}

// A bullet or a number may have been found apart from its line.
bool IsItem(const Block& row, double height) {
  return row.size() == 2 && row[1].left - row[0].left < 3 * height;
}

// Whether the first row or the last is one of a table's, and no running head: its lines start
// where others do, and those are spaced as widely.
bool IsOuterRecord(Rows rows, bool is_first, double height) {
  const size_t count = std::min<size_t>(rows.size() - 1, 7);
  const Block& own = is_first ? rows.front() : rows.back();
  const Rows near = rows.subspan(is_first ? 1 : rows.size() - 1 - count, count);
  const Block others = Joined(near);
  const auto lines_up = [&](const LineOnPage& one) {
    return std::ranges::any_of(others, [&](const LineOnPage& other) {
      return std::abs(other.left - one.left) < height / 2;
    });
  };
  const double distance = DistanceAbove(rows, is_first ? 1 : rows.size() - 1);
  return own.size() > 1 && std::ranges::all_of(own, lines_up) &&
         std::ranges::any_of(std::views::iota(size_t{1}, count),
                             [&](size_t row) { return 1.2 * DistanceAbove(near, row) > distance; });
}

// Whether a blank sets the row off from the one above, as another part of the page.
bool FollowsBreak(Rows rows, size_t row, double height) {
  constexpr double kWidestGap = 4.5;
  double widest = kWidestGap * height;
  // It takes less to set off the first row or the last, which may be a header or a footer.
  if (rows.size() > 3 && (row == 1 || row + 1 == rows.size()) &&
      !IsOuterRecord(rows, row == 1, height)) {
    const size_t near = row == 1 ? 2 : row - 2;
    const double usual = std::max(DistanceAbove(rows, near), DistanceAbove(rows, near + 1));
    widest = std::min(widest, std::max(1.7 * usual, 2.2 * height));
  }
  return DistanceAbove(rows, row) > widest;
}

}  // namespace

std::vector<Block> SectionsOf(const std::vector<Block>& rows, double height) {
  std::vector<Block> sections;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    Cover cover(kNarrowestGutter * height);
    bool has_gutter = false;
    for (; end < rows.size(); ++end) {
      Cover own(kNarrowestGutter * height);
      own.Add(rows[end]);
      const size_t columns = cover.size();
      cover.Add(rows[end]);
      // A page's number may stand in the gutter.
      if (has_gutter && cover.size() > columns && end + 1 == rows.size() && rows[end].size() == 1)
        break;
      const bool is_crossed =
          !cover.has_gutter() && (has_gutter || (own.has_gutter() && !IsItem(rows[end], height)));
      // A large title may stand over a middle column without being part of it.
      const bool follows_title = end == first + 1 && IsTitleOver(rows[first], rows[end], height);
      const auto is_resumed = [&] {
        return has_gutter && ResumesColumns(std::span(rows).subspan(first, end - first),
                                            std::span(rows).subspan(end), height);
      };
      if (end > first &&
          (is_crossed || follows_title || (FollowsBreak(rows, end, height) && !is_resumed())))
        break;
      has_gutter = cover.has_gutter();
    }
    if (has_gutter && end < rows.size() && end > first + 2) {
      const size_t start =
          FollowsBreak(rows, end, height)
              ? end
              : first + StartOfColumns(std::span(rows).subspan(first, end + 1 - first), height);
      // A short heading under the first column belongs with what follows it.
      const bool ends_with_heading = rows[end - 1].size() == 1 &&
                                     DistanceAbove(rows, end - 1) > 1.3 * DistanceAbove(rows, end);
      end = std::min(start, ends_with_heading ? end - 1 : end);
    }
    sections.push_back(Joined(std::span(rows).subspan(first, end - first)));
  }
  return sections;
}

}  // namespace skiff::ocr
