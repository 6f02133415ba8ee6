// Points and rectangles in an image. Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1),
// and y runs down.
#ifndef SKIFF_CORE_VISION_GEOMETRY_H_
#define SKIFF_CORE_VISION_GEOMETRY_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace skiff::vision {

// A point, or a step between two.
struct Vec {
  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
  auto operator<=>(const Vec&) const = default;

  double length() const { return std::hypot(x, y); }
  Vec unit() const { return *this * (1 / length()); }
  // A quarter of a turn clockwise.
  Vec turned() const { return {-y, x}; }

  double x = 0;
  double y = 0;
};

inline double Dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }

// Rows or columns of pixels, without `end`.
struct Span {
  int size() const { return end - begin; }
  double middle() const { return (begin + end) / 2.0; }

  int begin;
  int end;
};

// Whole pixels, without the right and bottom edges.
struct Rect {
  int width() const { return right - left; }
  int height() const { return bottom - top; }
  int64_t area() const { return int64_t{width()} * height(); }
  bool empty() const { return right <= left || bottom <= top; }
  Vec middle() const { return {(left + right) / 2.0, (top + bottom) / 2.0}; }

  Rect Grown(int margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }
  // The least rectangle that holds this one, once all coordinates are multiplied by `scale`.
  Rect Scaled(double scale) const;
  friend Rect operator&(Rect a, Rect b) {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
            std::min(a.bottom, b.bottom)};
  }
  friend Rect operator|(Rect a, Rect b) {
    return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
            std::max(a.bottom, b.bottom)};
  }

  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

inline Rect PixelAt(Vec point) {
  const auto x = static_cast<int>(std::floor(point.x));
  const auto y = static_cast<int>(std::floor(point.y));
  return {x, y, x + 1, y + 1};
}

// A rectangle at any angle, whose length runs in the direction `along`.
struct Box {
  static Box Of(Rect rect) {
    return {rect.middle(), {1, 0}, 1.0 * rect.width(), 1.0 * rect.height()};
  }
  // The least box with that direction that holds the points, of which there is at least one.
  static Box Around(std::span<const Vec> points, Vec along);

  // At and Locate convert from and to coordinates about the middle: x along the box, y across it.
  Vec At(double x, double y) const { return middle + along * x + along.turned() * y; }
  Vec Locate(Vec point) const {
    return {Dot(point - middle, along), Dot(point - middle, along.turned())};
  }
  bool Holds(Vec point) const;
  // Clockwise, from what is its top left when it runs to the right.
  std::array<Vec, 4> corners() const;
  Rect bounds() const;

  // The same rectangle, running that many quarters of a turn further clockwise.
  Box Turned(int quarters) const;
  // The same rectangle, turned to run within 45 degrees of `direction`.
  Box Facing(Vec direction) const;
  // What lies between two distances from its start.
  Box Part(double from, double to) const {
    return {At((from + to - length) / 2, 0), along, to - from, height};
  }

  auto operator<=>(const Box&) const = default;

  Vec middle;
  Vec along = {1, 0};
  double length = 0;
  double height = 0;
};

// The box of least area around some points, of which there is at least one. It is level if that
// makes little difference, and runs within 45 degrees of to the right.
Box TightestBox(std::vector<Vec> points);

// Of some values, the one that has `share` of them below it. There is at least one.
template <class T>
T Quantile(std::vector<T> values, double share) {
  const auto chosen = values.begin() + std::lround(share * (std::ssize(values) - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_GEOMETRY_H_
