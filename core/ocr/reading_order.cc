#include "reading_order.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "cells.h"
#include "columns.h"
#include "flows.h"
#include "ink.h"
#include "page_axes.h"
#include "sections.h"

namespace skiff::ocr {
namespace {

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
    if (parts.size() == 1 && PaceOf(ColumnsOf(section, height)) != Pace::kInStep)
      parts = CutAroundColumns(section, height, ground);
    if (parts.size() > 1 && depth < kDeepest) {
      for (Block& part : parts) Emit(std::move(part), ground, depth + 1, sorted);
      continue;
    }
    Region& region = sorted.emplace_back();
    for (const LineOnPage& one : Joined(RecordsOf(std::move(section)))) region.push_back(one.line);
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
        const double pitch = PitchAtEndOf(region);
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

  // Its last line may follow a blank.
  double PitchAtEndOf(const Region& region) const {
    const std::span last = std::span(region).last(std::min<size_t>(region.size(), 6));
    std::vector<double> pitches;
    for (size_t i = 1; i < last.size(); ++i)
      pitches.push_back(places_.at(last[i]).level - places_.at(last[i - 1]).level);
    return Quantile(std::move(pitches), 0.4);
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
