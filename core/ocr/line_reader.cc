#include "line_reader.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/device/share_work.h"
#include "ink.h"
#include "page_axes.h"
#include "script.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// A line of some length that is read with this confidence is the right way up. Upside down, such
// lines get about 0.6.
constexpr double kSure = 0.9;
constexpr int kEnoughCharacters = 8;

// How many boxes are read to decide for a page.
constexpr size_t kMostProbes = 8;

// A box with a greater ratio of its sides shows which way its text runs.
constexpr double kElongated = 2;

bool IsColumn(const Box& box) { return box.height / box.length > 1.5 * kElongated; }

constexpr double kMarginRatio = 1.45;
constexpr double kEndMargins = 0.6;

Box WithoutMargin(const Box& box) {
  const double height = box.height / kMarginRatio;
  return {box.middle, box.along, std::max(box.length - kEndMargins * height, box.length / 4),
          height};
}

// Ink that is thinner than this is far smaller than the page's text, and hardly legible.
double SpeckHeightAmong(std::span<const Box> boxes) {
  constexpr double kSmallestLegible = 10;
  std::vector<double> heights;
  for (const Box& box : boxes) {
    if (box.length > kElongated * box.height) heights.push_back(WithoutMargin(box).height);
  }
  return heights.empty() ? 0 : std::min(Quantile(std::move(heights), 0.5) / 3, kSmallestLegible);
}

// The margin of a large letter may take in the ends of smaller lines beside it.
void DropWordsOfNeighbours(std::vector<Line>& lines, const GridIndex& index) {
  for (Line& line : lines) {
    const auto is_borrowed = [&](const Word& word) {
      return !line.outline.Holds(word.box.middle) &&
             std::ranges::any_of(index.Near(word.box.bounds()), [&](int i) {
               const Box& ink = lines[i].ink;
               return 1.5 * ink.height < line.ink.height &&
                      !(ink.bounds() & word.box.bounds()).empty();
             });
    };
    for (Transcript* own :
         {static_cast<Transcript*>(&line), line.restricted ? &*line.restricted : nullptr}) {
      if (own != nullptr && own->words.size() > 1 && std::erase_if(own->words, is_borrowed) > 0)
        *own = Transcript::Of(std::move(own->words));
    }
  }
}

// A closer look may take a part of a large character for a line of its own.
void DropPartsOfLetters(std::vector<Line>& lines, const GridIndex& index) {
  for (Line& part : lines) {
    if (part.characters >= kEnoughCharacters && part.confidence >= kSure) continue;
    // A chart may read as a letter, and its box take in a word.
    const bool is_word = part.characters >= 3 && part.confidence >= kSure;
    const bool is_part = std::ranges::any_of(index.Near(PixelAt(part.ink.middle)), [&](int i) {
      const Box& ink = lines[i].ink;
      return lines[i].confidence >= kSure && ink.Holds(part.ink.middle) &&
             ink.length * ink.height > 1.5 * part.ink.length * part.ink.height &&
             !(is_word && ink.height > 4 * part.ink.height);
    });
    if (is_part) part.text.clear();
  }
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
}

}  // namespace

Box WithMargin(const Box& ink) {
  return {ink.middle, ink.along, ink.length + kEndMargins * ink.height, ink.height * kMarginRatio};
}

LineReader::LineReader(const Recognizer& recognizer, const Classifier* classifier,
                       const Sheet& sheet, std::vector<Box> boxes, int threads,
                       const CallLimits& limits)
    : questions_(recognizer, classifier, sheet, limits),
      picture_(sheet.picture()),
      threads_(threads),
      limits_(limits),
      boxes_(std::move(boxes)),
      speck_height_(SpeckHeightAmong(boxes_)),
      findings_(boxes_.size()) {
  // The slope of a short box says more about the shapes of its letters than about its line.
  const PageAxes axes(boxes_);
  for (Box& box : boxes_) {
    const Vec along = axes.DirectionAt(box.middle);
    const auto [shorter, longer] = std::minmax({box.length, box.height});
    const double lean = std::abs(Dot(box.along.turned(), along));
    if (longer < kElongated * shorter ||
        (box.length < 5 * box.height && box.length > box.height && lean * longer < 0.4 * shorter))
      box.along = along;
  }
}

bool LineReader::AnswerAll() {
  if (!questions_.AnswerAll()) return false;
  for (Findings& findings : findings_) findings.lines.clear();
  return true;
}

void LineReader::ReadAllAhead() {
  if (!questions_.are_put_off()) return;
  ShareWork(std::ssize(boxes_), threads_, [&](int64_t box) {
    limits_.CheckTime();
    Read(box, IsColumn(boxes_[box]) ? 1 : 0);
  });
  AnswerAll();
}

const Line& LineReader::Read(size_t box, int quarters) {
  auto& [inks, lines] = findings_[box];
  if (const auto known = lines.find(quarters); known != lines.end()) return known->second;
  const Box outline = boxes_[box].Turned(quarters);
  if (!inks.contains(quarters))
    inks[quarters] = InkIn(picture_, outline).value_or(WithoutMargin(outline));
  const Box ink = inks[quarters];
  // Time goes with the width, and large, clean letters read as well a little narrower.
  constexpr double kTallEnough = 24;
  const double stretch = is_clean_ && ink.height >= kTallEnough ? 0.9 : 1;
  Line line{questions_.Read({WithMargin(ink), stretch, ink.height < speck_height_}), outline, ink};
  // An ideograph may have a blank row, and one part of it then passes for all the ink.
  if (line.characters <= 2 && ink.height < 0.65 * outline.height &&
      std::ranges::any_of(CodePointsOf(line.text), IsWrittenWithoutSpaces)) {
    line = {questions_.Read({outline, stretch}), outline, WithoutMargin(outline)};
  }
  return lines[quarters] = std::move(line);
}

// A line that the recogniser doubts is shown to it in other ways.
void LineReader::Reconsider(Line& line) {
  const auto try_as = [&](const Box& box, double stretch) {
    Reading other = questions_.Read({box, stretch, line.ink.height < speck_height_});
    // A character that is more likely wrong than right is no gain.
    const auto worth = [](const Reading& one) { return (one.confidence - 0.5) * one.characters; };
    if (other.characters > 0 && (line.characters == 0 || worth(other) > worth(line)))
      static_cast<Reading&>(line) = std::move(other);
  };
  // The recogniser takes a fixed number of steps along each height of line, and drops letters that
  // get too few.
  constexpr double kNarrowLetter = 0.62;
  if (line.confidence < 0.99 && line.ink.length < kNarrowLetter * line.ink.height * line.characters)
    try_as(WithMargin(line.ink), /*stretch=*/1.25);
  // The box may have been fitted to the wrong ink, so try the detector's own.
  if (line.confidence < 0.8) try_as(line.outline, /*stretch=*/1);
}

bool LineReader::SeemsUpsideDown(const Line& line) {
  return questions_.SeemsUpsideDown(WithMargin(line.ink));
}

int LineReader::PageAxis() {
  // One long note in the margin must not outweigh a page of short cells.
  constexpr double kMostWeight = 3;
  double across = 0;
  double down = 0;
  for (const Box& box : boxes_) {
    // A lone digit is upright, though it is taller than wide.
    if (box.length >= 1.3 * box.height) across += std::min(box.length / box.height, kMostWeight);
    if (box.height >= kElongated * box.length)
      down += std::min(box.height / box.length, kMostWeight);
  }
  if (across > 2 * down) return 0;
  if (down > 3 * across && down >= std::ssize(boxes_)) return 1;

  // The boxes' shapes do not show the axis, so some from all over the page are read each way.
  // Recognisers know single characters on their sides too, so the first counts for nothing.
  constexpr int kMostCharacters = 3;
  const size_t count = std::min(boxes_.size(), kMostProbes);
  const auto worth = [&](size_t box, int quarters) {
    const Line& line = Read(box, quarters);
    return std::max(line.confidence - 0.5, 0.0) *
           std::clamp(line.characters - 1, 0, kMostCharacters);
  };
  across = down = 0;
  for (size_t probe = 0; probe < count; ++probe) {
    const size_t box = probe * boxes_.size() / count;
    across += std::max(worth(box, 0), worth(box, 2));
    down += std::max(worth(box, 1), worth(box, 3));
  }
  return down > 2 * across + 0.5 ? 1 : 0;
}

int LineReader::PageQuarters() {
  const int quarters = Settled([&] { return PageAxis(); });
  if (quarters == 0) ReadAllAhead();
  return Settled([&] { return RunsBackwards(quarters); }) ? quarters + 2 : quarters;
}

bool LineReader::RunsBackwards(int quarters) {
  const auto ratio = [&](size_t box) {
    const Box line = boxes_[box].Turned(quarters);
    return line.length / line.height;
  };
  std::vector<size_t> probes(boxes_.size());
  std::iota(probes.begin(), probes.end(), 0);
  std::erase_if(probes, [&](size_t box) { return ratio(box) < 1.2; });
  std::ranges::stable_sort(probes, std::greater(), ratio);

  // The longest lines vote, until one way is well ahead.
  constexpr double kDecisive = 3;
  // Upright is the likeliest, while down is as likely as up.
  const double least_to_turn = quarters == 0 ? 0.2 : 0.01;
  double lead = 0;
  for (const size_t box : std::span(probes).first(std::min(probes.size(), kMostProbes))) {
    lead += Vote(box, quarters);
    if (std::abs(lead) >= kDecisive) break;
  }
  return lead < -least_to_turn;
}

// A vote from 1, if the box surely runs that way, to -1, if it surely runs the opposite way.
double LineReader::Vote(size_t box, int quarters) {
  constexpr double kWholeVote = 0.25;
  constexpr double kTie = 0.01;
  const Line& forward = Read(box, quarters);
  const bool is_sure = forward.characters >= kEnoughCharacters && forward.confidence >= kSure;
  if (is_sure && !SeemsUpsideDown(forward)) return 1;
  const Line& backward = Read(box, quarters + 2);
  if (std::max(forward.characters, backward.characters) < 2) return 0;
  const double difference = forward.confidence - backward.confidence;
  // The classifier decides only where the recogniser reads a long line as well either way up.
  if (is_sure && std::abs(difference) < kTie && !SeemsUpsideDown(backward)) return -0.5;
  return std::clamp(difference / kWholeVote, -1.0, 1.0);
}

Line LineReader::BestReading(size_t box) {
  constexpr double kClearlyBetter = 0.2;
  const double tallness = boxes_[box].height / boxes_[box].length;
  const bool is_column = IsColumn(boxes_[box]);
  const Line* best = &Read(box, is_column ? 1 : 0);
  if (tallness >= 1) {
    // The box may hold one character, or a few that run down or up.
    for (const int quarters : {1, 3}) {
      if (best->confidence >= kSure && (!is_column || best->characters >= kEnoughCharacters)) break;
      const Line& other = Read(box, quarters);
      const double margin = is_column || other.confidence >= kSure ? 0.05 : kClearlyBetter;
      if (other.characters > 1 && other.confidence > best->confidence + margin) best = &other;
    }
    return *best;
  }
  // A digit or two can be read either way up, so they go as the page does.
  constexpr int kFewestToTurn = 3;
  if (tallness > 1 / 1.5) return *best;
  const double margin =
      best->confidence < 0.95 && SeemsUpsideDown(*best) ? kClearlyBetter / 4 : kClearlyBetter;
  if (best->confidence + margin >= 1) return *best;
  const Line& turned = Read(box, 2);
  const bool is_better = turned.characters >= std::max(kFewestToTurn, best->characters) &&
                         turned.confidence >= std::max(kSure, best->confidence + margin);
  return is_better ? turned : *best;
}

Line LineReader::ReadInk(const Box& ink, bool is_long_shot) {
  const Box outline = WithMargin(ink);
  return {questions_.Read({.line = outline, .is_long_shot = is_long_shot}), outline, ink};
}

// Ink is followed past the end of its box, which may lead it into the next line's smaller letters.
void LineReader::RereadShortOfNeighbours(std::vector<Line>& lines, const GridIndex& index) {
  for (Line& line : lines) {
    const Box ink = line.ink;
    const double own_end = ink.Locate(line.outline.At(line.outline.length / 2, 0)).x;
    if (ink.length / 2 < own_end + 0.1 * ink.height) continue;
    for (const int i : index.Near(PixelAt(ink.At(ink.length / 2, 0.3 * ink.height)))) {
      const Box& other = lines[i].ink;
      if (1.5 * other.height > ink.height || !ink.Holds(other.At(-other.length / 2 + 1, 0)))
        continue;
      // The reader adds a margin.
      const double length = ink.length / 2 + own_end - 0.25 * ink.height;
      if (length < ink.height / 4) continue;
      Line shorter = Settled([&] { return ReadInk(ink.Part(0, length), /*is_long_shot=*/false); });
      if (!shorter.text.empty()) line = std::move(shorter);
      break;
    }
  }
}

std::vector<Line> LineReader::ReadAll() {
  constexpr double kFlawless = 0.997;
  // A GPU would lose more by waiting for these than it could gain.
  is_clean_ = !questions_.are_put_off() && boxes_.size() > 3 &&
              std::ranges::all_of(std::array{0, 1, 2},
                                  [&](size_t box) { return Read(box, 0).confidence >= kFlawless; });
  ReadAllAhead();
  std::vector<Line> lines = Settled([&] {
    std::vector<Line> best(boxes_.size());
    ShareWork(std::ssize(best), threads_, [&](int64_t box) {
      limits_.CheckTime();
      best[box] = BestReading(box);
      Reconsider(best[box]);
    });
    return best;
  });
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
  GridIndex index(picture_.bounds());
  for (int i = 0; i < std::ssize(lines); ++i) index.Add(i, lines[i].ink.bounds());
  RereadShortOfNeighbours(lines, index);
  DropWordsOfNeighbours(lines, index);
  DropPartsOfLetters(lines, index);
  return lines;
}

}  // namespace skiff::ocr
