#include "overflows.h"

#include <algorithm>
#include <optional>
#include <set>

#include "columns.h"
#include "ink.h"
#include "line_parts.h"
#include "page_axes.h"
#include "script.h"

namespace skiff::ocr {
namespace {

// Distances are in heights of a line. Those that start this close to a margin start at it.
constexpr double kAtMargin = 0.35;
// A word overflows because it cannot be broken, as an address cannot.
constexpr double kLongWord = 4;
// A box over the lines that touch is at most this tall.
constexpr double kTallestKnot = 4;

// Where a box lies from a column's margin: along the way of reading, and across it.
struct Stretch {
  bool crosses() const { return from < -kAtMargin && to > kAtMargin; }
  bool is_long() const { return to - from >= kNarrowestProse; }
  double LevelAt(double x) const { return level + slope * (x - (from + to) / 2); }
  // What lies before x, or after it.
  Stretch Beside(double x, int side) const {
    const double start = side < 0 ? from : std::max(from, x);
    const double end = side < 0 ? std::min(to, x) : to;
    return {start, end, LevelAt((start + end) / 2), slope, height};
  }
  bool Overlaps(const Stretch& other) const {
    const double start = std::max(from, other.from);
    return std::min(to, other.to) > start + kAtMargin &&
           std::abs(LevelAt(start) - other.LevelAt(start)) < 0.4 * (height + other.height);
  }

  double from;
  double to;
  double level;
  double slope = 0;
  double height = 1;
};

// The edge at which the lines of a column start.
class Margin {
 public:
  // The box is at the start of one of them, and runs as they are read.
  explicit Margin(const Box& origin) : origin_(origin) {}

  void Shift(double x) { origin_.middle = origin_.At(x * origin_.height, 0); }

  Stretch Locate(const Box& box) const {
    const auto [x, y] = origin_.Locate(box.middle) * (1 / origin_.height);
    const double half = box.length / origin_.height / 2;
    const Vec along = box.Facing(origin_.along).along;
    return {x - half, x + half, y, Dot(along, origin_.along.turned()), box.height / origin_.height};
  }

  Box BoxOf(const Stretch& stretch) const {
    const auto [from, to, level, slope, height] = stretch;
    const double unit = origin_.height;
    return {origin_.At((from + to) / 2 * unit, level * unit), origin_.along, (to - from) * unit,
            height * unit};
  }

 private:
  Box origin_;
};

// Where a line that crosses a margin would be cut.
struct Seam {
  double x = 0;
  bool is_space = false;
  // The last word that starts before the margin.
  Stretch word;
  bool is_last_word;
};

std::optional<Seam> SeamOf(const Line& line, const Margin& margin) {
  const Word* last = nullptr;
  std::optional<Stretch> word;
  std::optional<double> next;
  for (const Word& one : line.words) {
    const Stretch own = margin.Locate(one.box);
    if (own.from >= -kAtMargin) {
      next = std::min(own.from, next.value_or(own.from));
    } else if (!word || own.from > word->from) {
      word = own;
      last = &one;
    }
  }
  if (!word || std::ranges::all_of(CodePointsOf(last->text), IsWrittenWithoutSpaces)) return {};
  // A word may run on into the indent of the line beside it.
  if (next && (word->to < kAtMargin || *next - word->to > kNarrowestGutter))
    return Seam{(word->to + *next) / 2, true, *word, false};
  return Seam{0, false, *word, !next};
}

// A line that touches another at one end.
struct TouchingLine {
  Box ink;
  // The same, less as much as keeps its margin off the other line.
  Box clear_ink;
};

// The lines that cross a margin at one place, and those around them.
class Knot {
 public:
  Knot(const Page& page, const GridIndex& index, Margin margin, int crosser)
      : page_(page), margin_(margin), crosser_(crosser) {
    const double level = Locate(crosser).LevelAt(0);
    std::vector<int> near = index.Near(margin.BoxOf({-6, 6, level, 0, 20}).bounds());
    // A chart may have been read as a few large letters.
    std::erase_if(near, [&](int i) {
      const Line& line = page.lines[i];
      return line.text.empty() || Locate(i).height > (line.characters < 8 ? 2.5 : kTallestKnot);
    });
    std::vector<double> starts = {0};
    std::vector<double> levels;
    for (const int i : near) {
      if (std::abs(Locate(i).from) > kAtMargin || std::abs(Locate(i).height - 1) > 0.35) continue;
      starts.push_back(Locate(i).from);
      levels.push_back(Locate(i).level);
    }
    // Letters differ in how close to the margin their ink starts.
    margin_.Shift(Quantile(std::move(starts), 0.25) - 0.05);
    std::ranges::sort(levels);
    std::vector<double> pitches;
    for (size_t i = 1; i < levels.size(); ++i) pitches.push_back(levels[i] - levels[i - 1]);
    if (pitches.size() > 1) pitch_ = Quantile(std::move(pitches), 0.4);

    for (const int i : near) {
      const Stretch own = Locate(i);
      const bool is_tied = own.crosses() && std::abs(own.LevelAt(0) - level) < 1.3 * pitch_;
      if (i == crosser || is_tied) members_.push_back(i);
      if (i != crosser && !own.crosses()) others_.push_back(i);
    }
  }

  const std::vector<int>& members() const { return members_; }

  // The lines that the members really are. There are none if they span the columns.
  std::vector<TouchingLine> Untie() {
    std::optional<Seam> seam = SeamOf(page_.lines[crosser_], margin_);
    if (!seam || pitch_ == 0 || std::ranges::count(members_, crosser_) == 0) return {};
    if (!HasLettersTwice() && (seam->is_last_word || !Overflows(*seam))) return {};
    if (members_.size() > 1 || HasLettersTwice()) seam->x = 0;
    AddLineUnderTail();
    // A paragraph crosses the margin of the list below it, but does not come from another column.
    if (!ComesFromAfar()) return {};
    std::vector<TouchingLine> lines;
    for (const int side : {-1, 1}) {
      for (const Stretch& ink : InksOn(side, side < 0 ? seam->x : std::max(seam->x, 0.0))) {
        constexpr double kClearance = 0.3;
        Stretch clear = ink;
        if (side < 0) clear.to -= kClearance * ink.height;
        if (side > 0) clear.from = std::max(ink.from, seam->x + kClearance * ink.height);
        const Vec along = page_.lines[crosser_].ink.along;
        lines.push_back({margin_.BoxOf(ink).Facing(along), margin_.BoxOf(clear).Facing(along)});
      }
    }
    return lines;
  }

 private:
  Stretch Locate(int line) const { return margin_.Locate(page_.lines[line].ink); }

  bool ComesFromAfar() const {
    return std::ranges::any_of(members_, [&](int i) { return Locate(i).Beside(0, -1).is_long(); });
  }

  // Whether a member's short end lies over a longer line.
  bool HasLettersTwice() const {
    return std::ranges::any_of(members_, [&](int member) {
      return std::ranges::any_of(std::array{-1, 1}, [&](int side) {
        const Stretch tail = Locate(member).Beside(0, side);
        const auto covers = [&](int i) {
          const Stretch other = Locate(i).Beside(0, side);
          return other.is_long() && other.Overlaps(tail);
        };
        return !tail.is_long() &&
               (std::ranges::any_of(members_, covers) || std::ranges::any_of(others_, covers));
      });
    });
  }

  // The end of the line that overflows may have been found apart from the rest.
  void AddLineUnderTail() {
    if (ComesFromAfar()) return;
    const Stretch tail = Locate(crosser_).Beside(0, -1);
    const auto line = std::ranges::max_element(
        others_, {}, [&](int i) { return Locate(i).Overlaps(tail) ? Locate(i).to : tail.from; });
    if (line == others_.end() || !Locate(*line).Overlaps(tail)) return;
    members_.push_back(*line);
    others_.erase(line);
  }

  // The rows of ink within a part of a box, which may have been too tall or tilted to fit any.
  std::vector<Stretch> RowsIn(const Stretch& part) const {
    constexpr double kStep = 0.3;
    std::vector<Stretch> rows;
    const int steps = static_cast<int>(part.height / 2 / kStep);
    for (int step = 0; step <= 2 * steps; ++step) {
      const double level = part.level + kStep * (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
      const double inset = std::min(1.0, (part.to - part.from) / 4);
      const std::optional<Box> ink = InkIn(
          page_.picture, WithMargin(margin_.BoxOf({part.from + inset, part.to - inset, level})));
      if (!ink) continue;
      const Stretch row = margin_.Locate(*ink);
      if (row.height < 1.4 && 2 * std::abs(row.level - part.level) < part.height + 0.2)
        rows.push_back({part.from, part.to, row.level, 0, row.height});
    }
    if (rows.empty()) rows.push_back({part.from, part.to, part.level});
    return rows;
  }

  // The members' lines that end at x, or start there.
  std::vector<Stretch> InksOn(int side, double x) const {
    std::vector<Stretch> parts;
    for (const int i : members_) {
      const Stretch whole = Locate(i);
      if (side < 0 || whole.to > x + kAtMargin) parts.push_back(whole.Beside(x, side));
      if (side < 0) parts.back().to = x;
    }
    std::ranges::sort(parts, {}, [](const Stretch& part) { return part.from - part.to; });
    std::vector<Stretch> inks;
    const auto is_new = [&](const Stretch& ink) {
      const auto covers = [&](const Stretch& one) {
        return one.Overlaps(ink) && 2 * (one.to - one.from) > ink.to - ink.from;
      };
      return std::ranges::none_of(inks, covers) &&
             std::ranges::none_of(others_, covers, [&](int i) { return Locate(i); });
    };
    for (const Stretch& part : parts) {
      if (part.to - part.from < kAtMargin || (!part.is_long() && !is_new(part))) continue;
      for (const Stretch& row : RowsIn(part)) {
        if (is_new(row)) inks.push_back(row);
      }
    }
    return inks;
  }

  // A line that spans columns is set off from them. One that overflows keeps their pace.
  bool Overflows(const Seam& seam) const {
    const Stretch whole = Locate(crosser_);
    const std::array parts = {RowsIn(whole.Beside(0, -1))[0], RowsIn(whole.Beside(0, 1))[0]};
    const auto keeps_pace = [&](int way) {
      return std::ranges::any_of(others_, [&](int i) {
        const Stretch other = Locate(i);
        const double rows =
            way * (other.level - parts[other.to > kAtMargin ? 1 : 0].level) / pitch_;
        return rows > 0.6 && rows < 1.25;
      });
    };
    const bool above = keeps_pace(-1);
    const bool below = keeps_pace(1);
    if (above && below && (seam.is_space || seam.word.to - seam.word.from > kLongWord)) return true;
    const bool are_level = std::abs(parts[0].level - parts[1].level) < 0.3;
    return (above || below) &&
           (!are_level || (members_.size() == 1 && seam.word.from < -kLongWord));
  }

  const Page& page_;
  Margin margin_;
  int crosser_;
  std::vector<int> members_;
  // Those that keep to their columns.
  std::vector<int> others_;
  // Zero if the margin has too few lines of one size to show it.
  double pitch_ = 0;
};

// The margins of columns that a line crosses, in order. A hanging indent makes a second one.
std::vector<Margin> MarginsUnder(const Box& crosser, const std::vector<Line>& lines,
                                 const GridIndex& index, const PageAxes& axes, int quarters) {
  std::vector<Margin> margins;
  for (const int i : index.Near(crosser.bounds().Grown(static_cast<int>(3 * crosser.height)))) {
    const Box ink = lines[i].ink.Turned(quarters);
    if (ink.length < kNarrowestProse * ink.height) continue;
    Box start = ink.Part(0, 0);
    start.along = Box{{}, axes.DirectionAt(start.middle)}.Facing(ink.along).along;
    const Stretch seen = Margin(start).Locate(crosser);
    if (seen.crosses() && std::max(seen.height, std::abs(seen.LevelAt(0))) < kTallestKnot &&
        GutterBefore(ink, lines, index))
      margins.emplace_back(start);
  }
  std::ranges::sort(margins, {}, [&](const Margin& one) {
    const Stretch seen = one.Locate(crosser);
    return seen.from / (seen.from - seen.to);
  });
  return margins;
}

// Empties the old lines and adds the new, unless those say much less, as they do of a formula.
void Replace(const std::vector<int>& members, std::vector<Line> lines, const GridIndex& index,
             std::vector<Line>& all) {
  std::set<int> old(members.begin(), members.end());
  double gain = 0;
  for (const Line& line : lines) {
    gain += line.confidence * line.characters;
    // Some of its words may have been found on their own.
    for (const int i : index.Near(line.ink.bounds())) {
      if (!all[i].text.empty() && line.ink.Holds(all[i].ink.middle)) old.insert(i);
    }
  }
  double loss = 0;
  for (const int i : old) loss += all[i].confidence * all[i].characters;
  // The old ones may have some letters twice.
  if (gain < 0.7 * loss) return;
  for (const int i : old) all[i].text.clear();
  std::ranges::move(lines, std::back_inserter(all));
}

}  // namespace

void RereadOverflows(Page& page, const std::function<Line(const Box&)>& read) {
  const int quarters = page.IsRightToLeft() ? 2 : 0;
  std::vector<Box> inks(page.lines.size());
  std::ranges::transform(page.lines, inks.begin(), &Line::ink);
  const PageAxes axes(inks);
  GridIndex index(page.picture.bounds());
  for (int i = 0; i < std::ssize(inks); ++i) index.Add(i, inks[i].bounds());

  for (int crosser = 0; crosser < std::ssize(inks); ++crosser) {
    for (const Margin& margin : MarginsUnder(inks[crosser], page.lines, index, axes, quarters)) {
      if (page.lines[crosser].text.empty()) break;
      Knot knot(page, index, margin, crosser);
      std::vector<Line> lines;
      for (const auto& [ink, clear_ink] : knot.Untie()) {
        lines.push_back(read(clear_ink));
        lines.back().ink = ink;
      }
      if (!lines.empty()) Replace(knot.members(), std::move(lines), index, page.lines);
    }
  }
  std::erase_if(page.lines, [](const Line& line) { return line.text.empty(); });
}

}  // namespace skiff::ocr
