#include "strays.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "join_boxes.h"
#include "marks.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

constexpr int kSmallestStray = 7;

// Icons, bullets and bars read well as these letters, but as digits only with some doubt.
bool IsConvincing(const Reading& reading) {
  constexpr std::string_view kLookAlikes = "CcDIiLlOoQUVvXx";
  return reading.confidence >= 0.9 && std::ranges::all_of(reading.text, absl::ascii_isprint) &&
         std::ranges::any_of(reading.text, absl::ascii_isalnum) &&
         (reading.characters > 1 || !absl::StrContains(kLookAlikes, reading.text));
}

bool ReadsWell(const Line& line) { return line.characters > 1 || IsConvincing(line); }

// A stray is not much smaller than the page's own small text. Dust is.
double SmallestStray(const std::vector<Line>& lines) {
  std::vector<double> heights;
  for (const Line& line : lines) {
    if (line.characters > 1) heights.push_back(line.ink.height);
  }
  if (heights.empty()) return kSmallestStray;
  const double small_text = Quantile(std::move(heights), 0.1);
  return std::max<double>(0.45 * small_text, kSmallestStray);
}

std::vector<Line> ConvincingAmong(std::span<const Box> inks, LineReader& reader) {
  // A pattern or a page of icons would take a run for each of its marks, and give nothing.
  constexpr int kPatience = 40;
  int failures_left = kPatience;
  std::vector<Line> strays;
  for (const Box& ink : inks) {
    if (Line stray = reader.ReadInk(ink, /*is_long_shot=*/true); IsConvincing(stray)) {
      failures_left = kPatience;
      strays.push_back(std::move(stray));
    } else if (--failures_left == 0) {
      break;
    }
  }
  return strays;
}

}  // namespace

void AddStrays(std::span<const Rect> marks, const Picture& picture, LineReader& reader,
               std::vector<Line>& lines) {
  GridIndex line_index(picture.bounds());
  for (int i = 0; i < std::ssize(lines); ++i)
    line_index.Add(i, lines[i].outline.bounds().Grown(static_cast<int>(lines[i].ink.height)));
  const auto lines_at = [&](Vec point) {
    std::vector<int> found = line_index.Near(PixelAt(point));
    std::erase_if(
        found, [&](int i) { return !lines[i].outline.Holds(point) && !lines[i].ink.Holds(point); });
    return found;
  };

  // The letters' boxes reach this far to each side, so that the digits of a number are joined.
  constexpr double kReach = 0.3;
  const double smallest = SmallestStray(lines);
  std::vector<Box> letters;
  for (const Rect mark : marks) {
    reader.limits().CheckTime();
    const Rect ink = mark.Grown(-1);
    if (ink.height() < smallest || ink.width() > 2 * ink.height() ||
        ink.height() > 6 * ink.width() ||
        std::ranges::any_of(lines_at(mark.middle()), [&](int i) { return ReadsWell(lines[i]); }) ||
        !IsPrinted(picture, mark)) {
      continue;
    }
    letters.push_back(
        {ink.middle(), {1, 0}, ink.width() + kReach * ink.height(), 1.0 * ink.height()});
  }
  if (letters.empty()) return;

  const GridIndex mark_index = IndexByMiddle(marks, picture.bounds());
  const auto has_other_marks = [&](const Box& around, const Box& ink) {
    return std::ranges::any_of(mark_index.Near(around.bounds()), [&](int mark) {
      return around.Holds(marks[mark].middle()) && !ink.Holds(marks[mark].middle());
    });
  };
  std::vector<Box> inks;
  for (Box ink : JoinBoxes(std::move(letters), picture.bounds())) {
    if (has_other_marks({ink.middle, ink.along, ink.length + ink.height, 1.8 * ink.height}, ink) ||
        std::ranges::any_of(lines_at(ink.middle),
                            [&](int i) { return has_other_marks(lines[i].outline, ink); })) {
      continue;
    }
    ink.length -= kReach * ink.height;
    inks.push_back(ink);
  }
  std::vector<Line> strays = reader.Settled([&] { return ConvincingAmong(inks, reader); });
  for (const Line& stray : strays) {
    for (const int i : lines_at(stray.ink.middle)) {
      if (!ReadsWell(lines[i])) lines[i].text.clear();
    }
  }
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
  std::ranges::move(strays, std::back_inserter(lines));
}

}  // namespace skiff::ocr
