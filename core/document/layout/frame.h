#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_FRAME_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_FRAME_H_

#include <algorithm>
#include <vector>

#include "core/document/names.h"
#include "core/ocr/line_parts.h"

namespace skiff::document {

// A stretch along one axis.
struct Extent {
  double size() const { return to - from; }
  double middle() const { return (from + to) / 2; }
  bool Holds(double place) const { return place >= from && place <= to; }
  Extent Grown(double margin) const { return {from - margin, to + margin}; }
  // Less than zero by the gap between them, if they are apart.
  friend double Overlap(Extent a, Extent b) {
    return std::min(a.to, b.to) - std::max(a.from, b.from);
  }
  friend Extent operator|(Extent a, Extent b) {
    return {std::min(a.from, b.from), std::max(a.to, b.to)};
  }

  double from = 0;
  double to = 0;
};

// An upright rectangle in a Frame.
struct Area {
  double size() const { return x.size() * y.size(); }
  Vec middle() const { return {x.middle(), y.middle()}; }
  bool Holds(Vec point) const { return x.Holds(point.x) && y.Holds(point.y); }
  friend double Overlap(const Area& a, const Area& b) {
    return std::max(Overlap(a.x, b.x), 0.0) * std::max(Overlap(a.y, b.y), 0.0);
  }
  friend Area operator|(const Area& a, const Area& b) { return {a.x | b.x, a.y | b.y}; }

  Extent x;
  Extent y;
};

using Lines = std::vector<Line*>;

// The page as layout sees it: straightened, and mirrored if it is read from the right.
class Frame {
 public:
  // The page has at least one line.
  Frame(const ocr::Page& page, const CallLimits& limits);

  const Picture& picture() const { return picture_; }
  const CallLimits& limits() const { return limits_; }
  bool is_right_to_left() const { return side_ < 0; }
  // That of the ink of a usual line. Most distances are reckoned in it.
  double line_height() const { return line_height_; }
  const Area& bounds() const { return bounds_; }

  Vec InPicture(Vec point) const { return axes_.Original({side_ * point.x, point.y}); }
  Area AreaOf(const Box& box) const;
  // Around the ink of at least one line.
  Area AreaOf(const Lines& lines) const;
  Box BoxOf(const Area& area) const;
  bool RunsAlongRows(const Line& line) const;

  // The lines' rows from the top, each in reading order.
  std::vector<Lines> RowsOf(const Lines& lines) const;

 private:
  Picture picture_;
  const CallLimits& limits_;
  ocr::PageAxes axes_;
  double side_;
  double line_height_;
  Area bounds_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_FRAME_H_
