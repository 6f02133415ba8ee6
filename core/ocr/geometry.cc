#include "geometry.h"

#include <algorithm>
#include <limits>

namespace skiff::ocr {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Andrew's monotone chain.
std::vector<Vec> ConvexHull(std::vector<Vec> points) {
  std::ranges::sort(points);
  std::vector<Vec> hull;
  for (int side = 0; side < 2; ++side, std::ranges::reverse(points)) {
    const size_t start = hull.size();
    for (const Vec point : points) {
      while (hull.size() >= start + 2 &&
             Dot((hull.back() - hull.end()[-2]).turned(), point - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    if (hull.size() > 1) hull.pop_back();
  }
  return hull;
}

// The rectangle around `hull` that has a side along `direction`.
Quad RectangleAlong(const std::vector<Vec>& hull, Vec direction) {
  const Vec along = direction * (1 / direction.length());
  const Vec across = along.turned();
  Vec low{kInfinity, kInfinity};
  Vec high{-kInfinity, -kInfinity};
  for (const Vec point : hull) {
    low = {std::min(low.x, Dot(point, along)), std::min(low.y, Dot(point, across))};
    high = {std::max(high.x, Dot(point, along)), std::max(high.y, Dot(point, across))};
  }
  const auto corner = [&](double u, double v) { return along * u + across * v; };
  return {
      {corner(low.x, low.y), corner(high.x, low.y), corner(high.x, high.y), corner(low.x, high.y)}};
}

}  // namespace

Quad Quad::From(int first) const {
  Quad quad = *this;
  std::ranges::rotate(quad.corners, quad.corners.begin() + first);
  return quad;
}

Quad TightestRectangle(std::vector<Vec> points) {
  const std::vector<Vec> hull = ConvexHull(std::move(points));
  Quad best = RectangleAlong(hull, {1, 0});
  for (size_t i = 0; i < hull.size(); ++i) {
    const Vec edge = hull[(i + 1) % hull.size()] - hull[i];
    if (edge.x == 0 || edge.y == 0) continue;
    const Quad other = RectangleAlong(hull, edge);
    if (other.width() * other.height() < best.width() * best.height()) best = other;
  }
  std::array<Vec, 4> by_x = best.corners;
  std::ranges::sort(by_x);
  const Vec first = by_x[0].y <= by_x[1].y ? by_x[0] : by_x[1];
  return best.From(static_cast<int>(std::ranges::find(best.corners, first) - best.corners.begin()));
}

}  // namespace skiff::ocr
