// The geometry of upright boxes.
#ifndef SKIFF_CORE_BACKENDS_CPU_DETECTION_BOX_H_
#define SKIFF_CORE_BACKENDS_CPU_DETECTION_BOX_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace skiff {

// Where the functions here take a `pixel`, it is 1 if both corners are pixels within the box, and 0
// if they are points on its edge.
template <class T>
struct Box {
  // Box `index` of a tensor of them.
  static Box At(const T* boxes, int64_t index) {
    const T* box = boxes + 4 * index;
    return {box[0], box[1], box[2], box[3]};
  }
  static Box Around(T x, T y, T width, T height, T pixel = 0) {
    return {x - width / 2, y - height / 2, x + width / 2 - pixel, y + height / 2 - pixel};
  }

  void Store(T* boxes, int64_t index) const {
    std::ranges::copy(std::array{left, top, right, bottom}, boxes + 4 * index);
  }

  T width(T pixel) const { return right - left + pixel; }
  T height(T pixel) const { return bottom - top + pixel; }
  T center_x(T pixel) const { return left + width(pixel) / 2; }
  T center_y(T pixel) const { return top + height(pixel) / 2; }
  bool is_inverted() const { return right < left || bottom < top; }
  T area(T pixel) const { return is_inverted() ? 0 : width(pixel) * height(pixel); }

  // The result is inverted if the two boxes are apart.
  Box Intersection(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }

  // The box with all its coordinates between zero and these limits.
  Box Clipped(T last_x, T last_y) const {
    const auto clip = [](T value, T last) { return std::max(std::min(value, last), T{0}); };
    return {clip(left, last_x), clip(top, last_y), clip(right, last_x), clip(bottom, last_y)};
  }

  T left;
  T top;
  T right;
  T bottom;
};

// Intersection over union. It is NaN for boxes that touch and have no area.
template <class T>
T Iou(const Box<T>& a, const Box<T>& b, T pixel) {
  if (b.left > a.right || b.right < a.left || b.top > a.bottom || b.bottom < a.top) return 0;
  const Box<T> both = a.Intersection(b);
  const T shared = both.width(pixel) * both.height(pixel);
  return shared / (a.area(pixel) + b.area(pixel) - shared);
}

// A box relative to a prior one: the shift of its centre in the prior's width and height, and the
// logarithms of the ratios of their sizes.
template <class T>
using BoxCode = std::array<T, 4>;

template <class T>
BoxCode<T> Encode(const Box<T>& box, const Box<T>& prior, T pixel) {
  // Paddle leaves `pixel` out of the centre of the box, though not out of that of the prior.
  return {(box.center_x(0) - prior.center_x(pixel)) / prior.width(pixel),
          (box.center_y(0) - prior.center_y(pixel)) / prior.height(pixel),
          std::log(std::abs(box.width(pixel) / prior.width(pixel))),
          std::log(std::abs(box.height(pixel) / prior.height(pixel)))};
}

template <class T>
Box<T> Decode(const BoxCode<T>& code, const Box<T>& prior, T pixel) {
  return Box<T>::Around(code[0] * prior.width(pixel) + prior.center_x(pixel),
                        code[1] * prior.height(pixel) + prior.center_y(pixel),
                        std::exp(code[2]) * prior.width(pixel),
                        std::exp(code[3]) * prior.height(pixel), pixel);
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_DETECTION_BOX_H_
