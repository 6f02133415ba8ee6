// These sample as OpenCV does, since that is what the models were trained on.
#ifndef SKIFF_CORE_OCR_RESAMPLE_H_
#define SKIFF_CORE_OCR_RESAMPLE_H_

#include <array>
#include <span>

#include "geometry.h"
#include "picture.h"

namespace skiff::ocr {

// Bilinear.
Picture Resized(const Picture& picture, int width, int height);

// What lies in `quad`, as an upright picture of its size. Bicubic.
Picture Crop(const Picture& picture, const Quad& quad);

// How bytes become a model's input: (byte * scale - mean) / deviation.
struct Normalization {
  static Normalization ImageNet() {
    return {.mean = {0.485, 0.456, 0.406}, .deviation = {0.229, 0.224, 0.225}};
  }

  bool is_bgr = true;
  double scale = 1.0 / 255;
  // In the order of the model's channels.
  std::array<double, 3> mean = {0.5, 0.5, 0.5};
  std::array<double, 3> deviation = {0.5, 0.5, 0.5};
};

// float32[pictures, 3, height, width] of their columns from `left` on, padded with zeros. They have
// one height.
Tensor AsInput(std::span<const Picture> pictures, const Normalization& normalization, int width,
               int left = 0);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RESAMPLE_H_
