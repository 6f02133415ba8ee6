#include "core/document/layout/insets.h"

#include "absl/strings/ascii.h"
#include "core/document/layout/phrases.h"
#include "core/ocr/columns.h"

namespace skiff::document {
namespace {

struct Placed {
  Line* line;
  Area area;
};

// From the top.
std::vector<Placed> LinesTouching(const Area& area, const Lines& lines, const Frame& frame) {
  std::vector<Placed> touching;
  for (Line* line : lines) {
    const Area own = frame.AreaOf(line->ink);
    if (Overlap(own, area) > 0) touching.push_back({line, own});
  }
  std::ranges::sort(touching, {}, [](const Placed& one) { return one.area.y.middle(); });
  return touching;
}

// Whether a sentence runs on at an even pace, from over the area to beside it or the other way.
bool FlowsAroundEdge(const Area& area, bool is_top, const Lines& lines, const Frame& frame) {
  const double height = frame.line_height();
  const double edge = is_top ? area.y.from : area.y.to;
  const std::vector<Placed> near = LinesTouching(
      {area.x.Grown(10 * height), Extent{edge, edge}.Grown(4 * height)}, lines, frame);
  const auto pitch = [&](const Placed& outer, const Placed& inner) {
    const double down = inner.area.y.middle() - outer.area.y.middle();
    return Overlap(outer.area.x, inner.area.x) < 7 * height ? 0 : is_top ? down : -down;
  };
  for (const Placed& wide : near) {
    frame.limits().CheckTime();
    if (Overlap(wide.area.x, area.x) < 2 * height) continue;
    for (const Placed& narrow : near) {
      const double step = pitch(wide, narrow);
      if (step < height / 2 || step > 2 * height || Overlap(narrow.area.x, area.x) > height)
        continue;
      const auto keeps_pace = [&](const Placed& next) {
        return std::abs(pitch(narrow, next) - step) < 0.2 * height;
      };
      const std::string& upper = (is_top ? wide : narrow).line->text;
      const std::string& lower = (is_top ? narrow : wide).line->text;
      if (!ocr::EndsSentence(upper) && !absl::ascii_isupper(lower[0]) && MarkerSize(lower) == 0 &&
          std::ranges::any_of(near, keeps_pace))
        return true;
    }
  }
  return false;
}

// The lines close above or below the area that keep within its width, with prose beside them.
Lines LinesInNook(const Area& area, bool is_above, const Lines& lines, const Frame& frame) {
  const double height = frame.line_height();
  const Extent page = frame.bounds().y;
  const Extent beyond = is_above ? Extent{page.from, area.y.from} : Extent{area.y.to, page.to};
  std::vector<Placed> outwards = LinesTouching({area.x, beyond}, lines, frame);
  if (is_above) std::ranges::reverse(outwards);
  Lines nook;
  Extent reach = area.y;
  for (const auto& [line, own] : outwards) {
    if (Overlap(own.y, reach) < -1.5 * height) break;
    if (own.x.from > area.x.from - height && own.x.to < area.x.to + height) {
      nook.push_back(line);
      reach = reach | own.y;
    } else if (own.x.Grown(height).Holds(area.x.middle())) {
      break;
    }
  }
  if (nook.empty()) return nook;
  if (is_above) std::ranges::reverse(nook);
  // Else they are the end of a paragraph, or what follows it.
  const Area level{area.x.Grown(10 * height), frame.AreaOf(nook).y};
  const auto is_beside = [&](const Placed& one) {
    return one.line->characters >= ocr::kFewestInProse && std::ranges::count(nook, one.line) == 0;
  };
  return std::ranges::any_of(LinesTouching(level, lines, frame), is_beside) ? nook : Lines();
}

}  // namespace

std::optional<Captions> CaptionsIfInset(const Area& area, const Lines& lines, const Frame& frame) {
  Captions captions{LinesInNook(area, /*is_above=*/true, lines, frame),
                    LinesInNook(area, /*is_above=*/false, lines, frame)};
  Area whole = area;
  for (const Lines* caption : {&captions.above, &captions.below}) {
    if (caption->empty()) continue;
    // Those would be a column or a table.
    constexpr size_t kMostLines = 10;
    if (caption->size() > kMostLines || caption->size() > frame.RowsOf(*caption).size() + 1)
      return std::nullopt;
    whole = whole | frame.AreaOf(*caption);
  }
  if (!FlowsAroundEdge(whole, /*is_top=*/true, lines, frame) &&
      !FlowsAroundEdge(whole, /*is_top=*/false, lines, frame))
    return std::nullopt;
  return captions;
}

}  // namespace skiff::document
