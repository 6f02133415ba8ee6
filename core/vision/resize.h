// Resizing as OpenCV and Pillow do it, to within a level, since models are trained on their
// results.
#ifndef SKIFF_CORE_VISION_RESIZE_H_
#define SKIFF_CORE_VISION_RESIZE_H_

#include <vector>

#include "picture.h"
#include "skiff/tasks.h"

namespace skiff::vision {

// For some pixels along one axis of a result, the source's pixels that make each.
class Weights {
 public:
  // The axis goes from `from` pixels to `to`, of which `part` is wanted.
  // `is_enlarged` is whether the picture grows along either axis.
  Weights(Interpolation how, int from, int to, Span part, bool is_enlarged = false);

  // These count from the start of the part. The weights are those of pixels from `first` on.
  int first(int pixel) const { return firsts_[pixel]; }
  std::span<const float> of(int pixel) const {
    return {&weights_[starts_[pixel]], &weights_[0] + starts_[pixel + 1]};
  }
  // All the source's pixels that have a weight.
  Span reach() const { return reach_; }

 private:
  std::vector<int> firsts_;
  std::vector<size_t> starts_ = {0};
  std::vector<float> weights_;
  Span reach_;
};

// `part` of the picture as it would be at that size. It has as many channels.
Picture Resized(const Picture& picture, int width, int height, Interpolation how, Rect part,
                const CallLimits& limits);

// Takes planes of scores, float32[classes, height, width], of which `shown` is the whole of an
// image. Gives the likeliest class for each of that image's pixels, mixing the scores linearly.
void ChooseClasses(const float* scores, int64_t classes, Rect whole, Rect shown, Tensor& mask,
                   const CallLimits& limits);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_RESIZE_H_
