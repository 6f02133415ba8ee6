#include "reading_order.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <ranges>
#include <utility>

#include "columns.h"
#include "ink.h"
#include "page_axes.h"

namespace skiff::ocr {
namespace {

// The stretches of the page's width that some lines cover, with no gutter in any.
class Cover {
 public:
  explicit Cover(double gutter) : gutter_(gutter) {}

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

// A title may have been found in pieces. A line that is tall only for its first letter is none.
bool IsTitleOver(const Block& row, const Block& next, double height) {
  const auto is_small = [&](const LineOnPage& one) { return one.height <= 1.5 * height; };
  const auto are_apart = [](const LineOnPage& a, const LineOnPage& b) {
    return b.left - a.right > 0.7 * a.height;
  };
  const auto advance = [](const LineOnPage& one) {
    return one.width() / std::max(one.line->characters, 1);
  };
  return !is_small(std::ranges::max(row, {}, &LineOnPage::height)) &&
         std::ranges::adjacent_find(row, are_apart) == row.end() &&
         (next.size() > 1 || std::abs(row[0].left - next[0].left) > height ||
          advance(row[0]) > 1.2 * advance(next[0]));
}

// Columns may happen to share a gutter with the table above them, until a long line closes it.
// Given the rows of such a section and then that line's, this finds the row at which the columns
// start.
size_t StartOfColumns(std::span<const Block> rows, double height) {
  constexpr size_t kMostRowsOfTable = 8;
  const size_t last = rows.size() - 1;
  Cover cover(kNarrowestGutter * height);
  cover.Add(rows[last]);
  size_t earliest = last;
  for (size_t row = last - 1; row > 0; --row) {
    cover.Add(rows[row]);
    if (cover.has_gutter()) earliest = row;
  }
  const auto distance_above = [&](size_t row) {
    return rows[row][0].level - rows[row - 1][0].level;
  };
  const size_t start = std::ranges::max(
      std::views::iota(earliest, std::min(earliest + kMostRowsOfTable, rows.size())), {},
      distance_above);
  return distance_above(start) > std::max(1.2 * distance_above(last), 2 * height) ? start : last;
}

// Runs of rows that either share a gutter, or have none.
std::vector<Block> SectionsOf(const std::vector<Block>& rows, double height) {
  // More than a blank line sets off another part of the page.
  constexpr double kWidestBreak = 4.5;
  const auto distance_above = [&](size_t row) {
    return rows[row][0].level - rows[row - 1][0].level;
  };
  // It takes less to set off the first row or the last, which may be a header or a footer.
  const auto is_break = [&](size_t row) {
    double widest = kWidestBreak * height;
    if (rows.size() > 3 && (row == 1 || row + 1 == rows.size())) {
      const size_t near = row == 1 ? 2 : row - 2;
      const double usual = std::max(distance_above(near), distance_above(near + 1));
      widest = std::min(widest, std::max(1.7 * usual, 2.2 * height));
    }
    return distance_above(row) > widest;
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
      const bool follows_title = end == first + 1 && IsTitleOver(rows[first], rows[end], height);
      if (end > first && (is_crossed || follows_title || is_break(end))) break;
      has_gutter = cover.has_gutter();
    }
    if (has_gutter && end < rows.size() && end > first + 2) {
      const size_t start =
          is_break(end)
              ? end
              : first + StartOfColumns(std::span(rows).subspan(first, end + 1 - first), height);
      // A short heading under the first column belongs with what follows it.
      const bool ends_with_heading =
          rows[end - 1].size() == 1 && distance_above(end - 1) > 1.3 * distance_above(end);
      end = std::min(start, ends_with_heading ? end - 1 : end);
    }
    Block& section = sections.emplace_back();
    for (size_t row = first; row < end; ++row)
      section.insert(section.end(), rows[row].begin(), rows[row].end());
  }
  return sections;
}

// Rows that follow each other as closely as the lines of a paragraph may be one row of a table.
void EmitRows(const std::vector<Block>& rows, double height, Region& region) {
  constexpr double kWidestLeading = 1.7;
  constexpr size_t kTallestCell = 6;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    Block band;
    do {
      band.insert(band.end(), rows[end].begin(), rows[end].end());
      ++end;
    } while (end < rows.size() &&
             rows[end][0].level - rows[end - 1][0].level < kWidestLeading * height);
    if (end - first <= kTallestCell) SortByCell(band);
    for (const LineOnPage& one : band) region.push_back(one.line);
  }
}

// The stretches of a section between blank bands that cross all of it.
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

// Removes the last row of what is `above` some columns, if it is much closer to them than to the
// rest.
Block TakeHeadingsOf(const Block& columns, Block& above) {
  const std::vector<Block> rows = RowsOf(above);
  if (rows.size() < 2) return {};
  const double level = rows.back()[0].level;
  if (level - rows.end()[-2][0].level < 1.2 * (columns[0].level - level)) return {};
  // The lines of a piece are sorted by level.
  above.resize(above.size() - rows.back().size());
  return rows.back();
}

// A table and the columns above or below it may happen to share a gutter. This cuts a section where
// such columns begin and end.
std::vector<Block> CutAroundColumns(const Block& section, double height, const Ground& ground) {
  const auto flows_in = [&](const Block& block) { return SplitIntoFlows(block, ground).size(); };
  std::vector<Block> pieces;
  size_t flows = 0;
  for (const Block& band : BandsOf(section, height)) {
    const size_t own = flows_in(band);
    if (!pieces.empty()) {
      Block& piece = pieces.back();
      piece.insert(piece.end(), band.begin(), band.end());
      if (flows > 1 ? flows_in(piece) >= flows : own == 1) continue;
      piece.resize(piece.size() - band.size());
    }
    Block next = own > 1 && !pieces.empty() ? TakeHeadingsOf(band, pieces.back()) : Block();
    next.insert(next.end(), band.begin(), band.end());
    pieces.push_back(std::move(next));
    flows = own;
  }
  return pieces;
}

void Emit(Block block, const Ground& ground, int depth, std::vector<Region>& sorted) {
  constexpr int kDeepest = 5;
  if (block.empty()) return;
  const double height = LineHeight(block);
  for (Block& section : SectionsOf(RowsOf(std::move(block)), height)) {
    std::vector<Block> parts = SplitIntoFlows(section, ground);
    if (parts.size() == 1) parts = CutAroundColumns(section, height, ground);
    if (parts.size() > 1 && depth < kDeepest) {
      for (Block& part : parts) Emit(std::move(part), ground, depth + 1, sorted);
      continue;
    }
    EmitRows(RowsOf(std::move(section)), height, sorted.emplace_back());
  }
}

// Joins the stretches of each column that narrows and widens again, as it does around a picture.
class ColumnJoiner {
 public:
  ColumnJoiner(const Block& body, std::vector<Region>& regions) : regions_(regions) {
    for (const LineOnPage& one : body) {
      places_.emplace(one.line, one);
      if (one.line->characters >= kFewestInProse) prose_.emplace(one.level, one);
    }
  }

  void Join() {
    // The regions of one column, by the level of their first lines.
    std::multimap<double, Region*> starts;
    for (Region& region : regions_) {
      if (IsColumn(region)) starts.emplace(places_.at(region.front()).level, &region);
    }
    for (Region& region : regions_) {
      for (bool has_grown = IsColumn(region); std::exchange(has_grown, false);) {
        const LineOnPage& last = places_.at(region.back());
        const double pitch = last.level - places_.at(region.end()[-2]).level;
        for (auto next = starts.lower_bound(last.level + pitch / 2);
             next != starts.end() && next->first < last.level + 1.25 * pitch && !has_grown;
             ++next) {
          Region& other = *next->second;
          if (&other <= &region || other.empty() || !RunsOn(last, places_.at(other.front())))
            continue;
          std::ranges::copy(std::exchange(other, {}), std::back_inserter(region));
          has_grown = true;
        }
      }
    }
    std::erase_if(regions_, [](const Region& region) { return region.empty(); });
  }

 private:
  bool IsColumn(const Region& region) const {
    const auto are_level = [&](const Line* a, const Line* b) {
      return places_.at(b).level - places_.at(a).level < places_.at(a).height / 2;
    };
    const auto is_prose = [](const Line* line) { return line->characters >= kFewestInProse; };
    return region.size() > 1 && std::ranges::adjacent_find(region, are_level) == region.end() &&
           2 * std::ranges::count_if(region, is_prose) > std::ssize(region);
  }

  // Whether `next` is under `last`, and under no other column.
  bool RunsOn(const LineOnPage& last, const LineOnPage& next) const {
    const auto is_over = [&](const LineOnPage& one) {
      return one.left < next.right && one.right > next.left;
    };
    return is_over(last) &&
           std::none_of(prose_.lower_bound(last.level - 2 * last.height),
                        prose_.upper_bound(last.level + last.height / 2), [&](const auto& entry) {
                          const LineOnPage& one = entry.second;
                          return is_over(one) &&
                                 (one.left > last.right + last.height / 2 || one.right < last.left);
                        });
  }

  std::vector<Region>& regions_;
  std::map<const Line*, LineOnPage> places_;
  std::multimap<double, LineOnPage> prose_;
};

// Whether it lies over several much smaller lines.
bool IsWatermark(const Line& line, std::span<Line* const> lines, double usual_height) {
  constexpr double kFewestHeights = 3;
  if (line.ink.height < kFewestHeights * usual_height) return false;
  const auto is_under = [&](const Line* other) {
    const Box& ink = other->ink;
    const Vec nearest =
        ink.At(std::clamp(ink.Locate(line.ink.middle).x, -ink.length / 2, ink.length / 2), 0);
    return kFewestHeights * ink.height < line.ink.height && line.ink.Holds(nearest);
  };
  return std::ranges::count_if(lines, is_under) > 1;
}

bool RunsAcross(const Line& line, const PageAxes& axes) {
  return std::abs(Dot(line.ink.along, axes.DirectionAt(line.ink.middle))) < std::numbers::sqrt2 / 2;
}

}  // namespace

std::vector<Region> InReadingOrder(std::span<Line* const> lines, const Picture& picture,
                                   bool is_right_to_left, std::span<const Rect> insets) {
  std::vector<Box> inks(lines.size());
  std::ranges::transform(lines, inks.begin(), &Line::ink);
  const PageAxes axes(inks);
  const double side = is_right_to_left ? -1 : 1;
  const auto strip = [&](Vec from, Vec to) {
    constexpr double kStripWidth = 4;
    from = axes.Original({side * from.x, from.y});
    to = axes.Original({side * to.x, to.y});
    return Box{(from + to) * 0.5, (to - from).unit(), (to - from).length(), kStripWidth};
  };
  const auto count_rules = [&](Vec from, Vec to) { return CountRules(picture, strip(from, to)); };
  const auto has_inset = [&](Vec from, Vec to) {
    const Rect way = strip(from, to).bounds();
    return std::ranges::any_of(insets, [&](Rect inset) { return !(inset & way).empty(); });
  };

  constexpr double kLongestLabel = 12;
  std::vector<double> heights = {0};
  for (const Box& ink : inks) heights.push_back(ink.height);
  const double usual_height = Quantile(std::move(heights), 0.5);
  Block body;
  Block asides;
  for (Line* line : lines) {
    const Box& ink = line->ink;
    const auto [x, y] = axes.Straightened(ink.middle);
    const bool is_across = RunsAcross(*line, axes);
    const double width = is_across ? ink.height : ink.length;
    if ((is_across && ink.length > kLongestLabel * ink.height) ||
        IsWatermark(*line, lines, usual_height)) {
      // The line is positioned as if the page were turned to read it.
      const Vec point = Box{{}, ink.along}.Locate(ink.middle);
      asides.push_back(
          {line, point.x - ink.length / 2, point.x + ink.length / 2, point.y, ink.height});
    } else {
      body.push_back({line, side * x - width / 2, side * x + width / 2, y, ink.height});
    }
  }
  // The title over columns of Chinese runs across them, before they start.
  std::vector<Region> sorted;
  if (body.size() > 1) {
    std::ranges::partial_sort(body, body.begin() + 2, {}, &LineOnPage::left);
    if (RunsAcross(*body[0].line, axes) && body[0].line->characters > 1 &&
        body[0].right < body[1].left) {
      sorted.push_back({body[0].line});
      body.erase(body.begin());
    }
  }
  TrimOverflows(body);
  ColumnJoiner joiner(body, sorted);
  Emit(std::move(body), {count_rules, has_inset}, 0, sorted);
  joiner.Join();
  Emit(std::move(asides), {}, 0, sorted);
  return sorted;
}

}  // namespace skiff::ocr
