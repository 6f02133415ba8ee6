#ifndef SKIFF_CORE_VISION_GRID_INDEX_H_
#define SKIFF_CORE_VISION_GRID_INDEX_H_

#include <algorithm>
#include <span>
#include <vector>

#include "geometry.h"

namespace skiff::vision {

// Finds numbered things in a picture by where they are, in time that does not grow with the rest.
class GridIndex {
 public:
  explicit GridIndex(Rect whole) : whole_(whole.Scaled(1.0 / kCell)), cells_(whole_.area()) {}

  void Add(int number, Rect bounds) {
    ForEachCell(bounds, [&](int64_t cell) { cells_[cell].push_back(number); });
  }

  // The numbers of all that touch `bounds`, and some that are only near, in order.
  std::vector<int> Near(Rect bounds) const {
    std::vector<int> found;
    ForEachCell(bounds, [&](int64_t cell) {
      found.insert(found.end(), cells_[cell].begin(), cells_[cell].end());
    });
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

 private:
  static constexpr int kCell = 64;

  template <class Visit>
  void ForEachCell(Rect bounds, const Visit& visit) const {
    const Rect cells = bounds.Scaled(1.0 / kCell) & whole_;
    for (int64_t y = cells.top; y < cells.bottom; ++y) {
      for (int x = cells.left; x < cells.right; ++x) visit(y * whole_.width() + x);
    }
  }

  // The picture's bounds, in cells. They start at the origin.
  Rect whole_;
  std::vector<std::vector<int>> cells_;
};

inline GridIndex IndexByMiddle(std::span<const Rect> rects, Rect whole) {
  GridIndex index(whole);
  for (int i = 0; i < std::ssize(rects); ++i) index.Add(i, PixelAt(rects[i].middle()));
  return index;
}

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_GRID_INDEX_H_
