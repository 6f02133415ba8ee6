#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_YOLO_BOX_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_YOLO_BOX_H_

#include <algorithm>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// An item is one of a cell's four coordinates, or one of its scores.
struct YoloBox {
  // The channels of one anchor.
  enum Channel { kX, kY, kWidth, kHeight, kConfidence, kFirstClass };
  static constexpr int kSides = 4;

  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    using M = ScalarMath<float>;
    const int64_t field = fields.Take(item);
    int64_t image = item;
    const int64_t column = columns.Take(image);
    const int64_t row = rows.Take(image);
    const int64_t anchor = anchors.Take(image);
    const int64_t classes = fields.size() - kSides;
    const int64_t first = (iou_aware ? anchors.size() : 0) + anchor * (kFirstClass + classes);
    const auto logit = [&](int64_t channel) {
      return x[((image * channels + channel) * rows.size() + row) * columns.size() + column];
    };

    float confidence = M::Sigmoid(logit(first + kConfidence));
    if (iou_aware)
      confidence =
          M::Pow(confidence, 1 - iou_weight) * M::Pow(M::Sigmoid(logit(anchor)), iou_weight);
    const bool is_dropped = confidence < least_confidence;
    if (field >= kSides) {
      const int64_t which = field - kSides;
      scores[item * classes + which] =
          is_dropped ? 0 : M::Sigmoid(logit(first + kFirstClass + which)) * confidence;
      return;
    }

    const int64_t axis = field % 2;
    const auto cells = static_cast<float>(axis == kX ? columns.size() : rows.size());
    const auto extent = static_cast<float>(image_sizes[2 * image + 1 - axis]);
    const float middle = (static_cast<float>(axis == kX ? column : row) +
                          reach * M::Sigmoid(logit(first + axis)) - (reach - 1) / 2) *
                         extent / cells;
    const float half = M::Exp(logit(first + kWidth + axis)) *
                       static_cast<float>(anchor_sizes[2 * anchor + axis]) * extent /
                       (cell_size * cells) / 2;
    const bool is_far = field >= 2;
    float side = is_far ? middle + half : middle - half;
    if (clips) side = is_far ? M::Min(extent - 1, side) : M::Max(0, side);
    boxes[item * kSides + field] = is_dropped ? 0 : side;
  }

  const float* x;
  int64_t channels;
  Divisor anchors;
  Divisor rows;
  Divisor columns;
  Divisor fields;
  const int32_t* image_sizes;
  const int64_t* anchor_sizes;
  float least_confidence;
  float cell_size;
  float reach;
  bool clips;
  bool iou_aware;
  float iou_weight;
  float* boxes;
  float* scores;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_YOLO_BOX_H_
