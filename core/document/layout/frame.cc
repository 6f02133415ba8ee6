#include "core/document/layout/frame.h"

namespace skiff::document {
namespace {

std::vector<Box> InksOf(const std::vector<Line>& lines) {
  std::vector<Box> inks(lines.size());
  std::ranges::transform(lines, inks.begin(), &Line::ink);
  return inks;
}

}  // namespace

Frame::Frame(const ocr::Page& page, const CallLimits& limits)
    : picture_(page.picture),
      limits_(limits),
      axes_(InksOf(page.lines)),
      side_(page.IsRightToLeft() ? -1 : 1) {
  // Long lines count for more.
  constexpr int kCharactersToAVote = 10;
  std::vector<double> heights;
  for (const Line& line : page.lines)
    heights.insert(heights.end(), 1 + line.characters / kCharactersToAVote, line.ink.height);
  line_height_ = std::max(Quantile(std::move(heights), 0.5), 1.0);
  bounds_ = AreaOf(Box::Of(picture_.bounds()));
}

Area Frame::AreaOf(const Box& box) const {
  std::optional<Area> area;
  // The ends of a long line would show its slope as height.
  const bool is_line =
      Dot(box.along, axes_.DirectionAt(box.middle)) > 0.999 && box.length > 4 * box.height;
  const Vec middle = axes_.Straightened(box.middle);
  for (const Vec corner : box.corners()) {
    const auto [x, y] = axes_.Straightened(corner);
    const Area point{{side_ * x, side_ * x}, {y, y}};
    area = area.value_or(point) | point;
  }
  if (is_line) area->y = Extent{middle.y, middle.y}.Grown(box.height / 2);
  return *area;
}

Area Frame::AreaOf(const Lines& lines) const {
  Area area = AreaOf(lines[0]->ink);
  for (const Line* line : lines) area = area | AreaOf(line->ink);
  return area;
}

Box Frame::BoxOf(const Area& area) const {
  const auto& [x, y] = area;
  const std::array corners = {InPicture({x.from, y.from}), InPicture({x.to, y.from}),
                              InPicture({x.to, y.to}), InPicture({x.from, y.to})};
  return Box::Around(corners, axes_.DirectionAt(InPicture(area.middle())));
}

bool Frame::RunsAlongRows(const Line& line) const {
  return std::abs(Dot(line.ink.along, axes_.DirectionAt(line.ink.middle))) > 0.7;
}

std::vector<Lines> Frame::RowsOf(const Lines& lines) const {
  ocr::Block block;
  for (Line* line : lines) {
    const auto [x, y] = AreaOf(line->ink);
    block.push_back({line, x.from, x.to, y.middle(), line->ink.height});
  }
  std::vector<Lines> rows;
  for (const ocr::Block& row : ocr::RowsOf(std::move(block))) {
    Lines& own = rows.emplace_back();
    for (const ocr::LineOnPage& one : row) own.push_back(one.line);
  }
  return rows;
}

}  // namespace skiff::document
