#include "geometry.h"

#include <algorithm>
#include <limits>

namespace skiff::vision {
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

int Floor(double value) { return static_cast<int>(std::floor(value)); }
int Ceil(double value) { return static_cast<int>(std::ceil(value)); }

}  // namespace

Rect Rect::Scaled(double scale) const {
  return {Floor(left * scale), Floor(top * scale), Ceil(right * scale), Ceil(bottom * scale)};
}

Box Box::Around(std::span<const Vec> points, Vec along) {
  const Box axes{.middle = {}, .along = along};
  Vec low{kInfinity, kInfinity};
  Vec high{-kInfinity, -kInfinity};
  for (const Vec point : points) {
    const auto [x, y] = axes.Locate(point);
    low = {std::min(low.x, x), std::min(low.y, y)};
    high = {std::max(high.x, x), std::max(high.y, y)};
  }
  return {axes.At((low.x + high.x) / 2, (low.y + high.y) / 2), along, high.x - low.x,
          high.y - low.y};
}

bool Box::Holds(Vec point) const {
  const auto [x, y] = Locate(point);
  return std::abs(x) <= length / 2 && std::abs(y) <= height / 2;
}

std::array<Vec, 4> Box::corners() const {
  const double x = length / 2;
  const double y = height / 2;
  return {At(-x, -y), At(x, -y), At(x, y), At(-x, y)};
}

Rect Box::bounds() const {
  const Box level = Around(corners(), {1, 0});
  const std::array<Vec, 4> ends = level.corners();
  return {Floor(ends[0].x), Floor(ends[0].y), Ceil(ends[2].x), Ceil(ends[2].y)};
}

Box Box::Turned(int quarters) const {
  return quarters == 0 ? *this : Box{middle, along.turned(), height, length}.Turned(quarters - 1);
}

Box Box::Facing(Vec direction) const {
  const auto [x, y] = Box{{}, along}.Locate(direction);
  return Turned(std::abs(x) >= std::abs(y) ? (x >= 0 ? 0 : 2) : (y >= 0 ? 1 : 3));
}

Box TightestBox(std::vector<Vec> points) {
  // A round blob fits about as well at any angle.
  constexpr double kWorthLeaning = 0.9;
  const std::vector<Vec> hull = ConvexHull(std::move(points));
  Box best = Box::Around(hull, {1, 0});
  double area = kWorthLeaning * best.length * best.height;
  for (size_t i = 0; i < hull.size(); ++i) {
    const Vec edge = hull[(i + 1) % hull.size()] - hull[i];
    if (edge.x == 0 || edge.y == 0) continue;
    const Box other = Box::Around(hull, edge.unit());
    if (other.length * other.height >= area) continue;
    best = other;
    area = best.length * best.height;
  }
  return best.Facing({1, 0});
}

}  // namespace skiff::vision
