// The steps from an image to a model's input.
#ifndef SKIFF_CORE_TASKS_PREPARATION_H_
#define SKIFF_CORE_TASKS_PREPARATION_H_

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "vision.h"

namespace skiff::tasks {

struct Size {
  bool operator==(const Size&) const = default;

  int width;
  int height;
};

struct ResizeStep {
  // These give the size for an image of some size, which they round as Python does.
  using Rule = std::function<Size(Size)>;
  static Rule To(Size size);
  static Rule ShortSideTo(int side);
  static Rule LongSideTo(int side);
  // The largest that fits, as it is or on its side.
  static Rule Within(Size size);
  static Rule WithinEitherWay(Size size);

  Rule rule;
  Interpolation how = Interpolation::kLinear;
  // The sides are then rounded up to multiples of this.
  int granule = 1;
};

struct PadStep {
  // Between YOLO's grey borders.
  static PadStep Letterbox(Size size) {
    return {.size = size, .centres = true, .fill = {114, 114, 114}};
  }

  // The least size; the sides are then rounded up to multiples of `granule`.
  Size size = {1, 1};
  int granule = 1;
  // Otherwise the image is at the top left.
  bool centres = false;
  // The levels of red, green and blue, or if `follows_normalization`, the input's own numbers.
  std::array<double, 3> fill = {};
  bool follows_normalization = false;
};

// A model's input, and where the image is in it.
struct Prepared {
  // From the input's pixels to the image's.
  Vec Original(Vec point) const {
    return {(point.x - offset.x) / scale.x, (point.y - offset.y) / scale.y};
  }

  Tensor input;
  Size original;
  // The image once it had been resized.
  Size resized;
  Vec scale;
  Vec offset;
};

// The steps are in this order, which is that of every toolkit.
struct Preparation {
  Prepared Apply(const Picture& picture, const CallLimits& limits) const;

  std::vector<ResizeStep> resizes;
  // Takes the middle.
  std::optional<Size> crop;
  std::vector<PadStep> pads;
  Normalization normalization = {.is_bgr = false, .scale = 1, .mean = {}, .deviation = {1, 1, 1}};
};

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_PREPARATION_H_
