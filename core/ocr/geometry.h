#ifndef SKIFF_CORE_OCR_GEOMETRY_H_
#define SKIFF_CORE_OCR_GEOMETRY_H_

#include <array>
#include <cmath>
#include <vector>

namespace skiff::ocr {

// A place in an image, where y runs down, or a step between two.
struct Vec {
  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
  auto operator<=>(const Vec&) const = default;

  double length() const { return std::hypot(x, y); }
  // A quarter of a turn clockwise.
  Vec turned() const { return {-y, x}; }

  double x = 0;
  double y = 0;
};

inline double Dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }

// Its corners, clockwise.
struct Quad {
  double width() const { return (corners[1] - corners[0]).length(); }
  double height() const { return (corners[3] - corners[0]).length(); }
  // The same corners, starting from another.
  Quad From(int first) const;

  std::array<Vec, 4> corners;
};

// The rectangle of least area around some points, of which there is at least one. It starts from
// the upper of its two leftmost corners.
Quad TightestRectangle(std::vector<Vec> points);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_GEOMETRY_H_
