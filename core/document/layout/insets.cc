#include "core/document/layout/insets.h"

#include "absl/strings/ascii.h"

namespace skiff::document {
namespace {

// From the top.
Lines LinesNear(const Area& area, Lines lines, const Frame& frame) {
  std::erase_if(lines,
                [&](const Line* line) { return Overlap(frame.AreaOf(line->ink), area) == 0; });
  std::ranges::sort(lines, {},
                    [&](const Line* line) { return frame.AreaOf(line->ink).y.middle(); });
  return lines;
}

}  // namespace

bool IsInset(const Area& area, const Lines& lines, const Frame& frame) {
  const double height = frame.line_height();
  const auto crosses = [&](const Area& line) { return Overlap(line.x, area.x) > 2 * height; };
  const auto runs_on = [&](const Line& upper, const Line& lower, bool narrows) {
    const Area first = frame.AreaOf(upper.ink);
    const Area second = frame.AreaOf(lower.ink);
    const auto& [wide, narrow] = narrows ? std::pair(first, second) : std::pair(second, first);
    const double pitch = second.y.middle() - first.y.middle();
    return pitch > height / 2 && pitch < 2 * height && crosses(wide) &&
           Overlap(narrow.x, area.x) < height && Overlap(narrow.y, area.y.Grown(height)) > 0 &&
           Overlap(wide.x, narrow.x) > 7 * height && !absl::ascii_isupper(lower.text[0]) &&
           !upper.text.ends_with('.');
  };
  return std::ranges::any_of(std::array{true, false}, [&](bool narrows) {
    const double edge = narrows ? area.y.from : area.y.to;
    const Lines near =
        LinesNear({area.x.Grown(10 * height), Extent{edge, edge}.Grown(3 * height)}, lines, frame);
    for (const Line* upper : near) {
      frame.limits().CheckTime();
      if (std::ranges::any_of(near, [&](Line* lower) { return runs_on(*upper, *lower, narrows); }))
        return true;
    }
    return false;
  });
}

Lines CaptionOf(const Area& inset, Lines lines, const Frame& frame) {
  // More are a column that goes on.
  constexpr size_t kMostLines = 10;
  const double height = frame.line_height();
  const Area under{inset.x, {inset.y.to, frame.bounds().y.to}};
  Lines caption;
  double bottom = inset.y.to;
  for (Line* line : LinesNear(under, std::move(lines), frame)) {
    const auto [x, y] = frame.AreaOf(line->ink);
    if (y.from > bottom + 1.5 * height) break;
    if (x.from > inset.x.from - height && x.to < inset.x.to + height) {
      caption.push_back(line);
      bottom = y.to;
    } else if (x.Grown(height).Holds(inset.x.middle())) {
      break;
    }
  }
  return caption.size() <= kMostLines ? caption : Lines();
}

}  // namespace skiff::document
