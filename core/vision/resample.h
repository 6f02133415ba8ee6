// What lies outside a picture is taken to have its median colour. Results have as many channels as
// the picture has.
#ifndef SKIFF_CORE_VISION_RESAMPLE_H_
#define SKIFF_CORE_VISION_RESAMPLE_H_

#include <array>

#include "geometry.h"
#include "picture.h"

namespace skiff::vision {

// `part` of the picture as it would be at `scale`. Shrinking takes the mean of all the pixels, so
// that no thin stroke falls between two samples.
Picture Scaled(const Picture& picture, double scale, Rect part);

// What lies in `box`, upright and stretched to that size.
Picture Cut(const Picture& picture, const Box& box, int width, int height);

// The samples that Cut takes.
BoxSampling SamplingOf(const Box& box, int width, int height);

// How bytes become a model's input: (byte * scale - mean) / deviation.
struct Normalization {
  static Normalization ImageNet() {
    return {.mean = {0.485, 0.456, 0.406}, .deviation = {0.229, 0.224, 0.225}};
  }

  // The same, as byte * gain + bias.
  float gain(int channel) const { return static_cast<float>(scale / deviation[channel]); }
  float bias(int channel) const { return static_cast<float>(-mean[channel] / deviation[channel]); }

  bool is_bgr = true;
  double scale = 1.0 / 255;
  // In the order of the model's channels.
  std::array<double, 3> mean = {0.5, 0.5, 0.5};
  std::array<double, 3> deviation = {0.5, 0.5, 0.5};
};

// float32[1, 3, height, width], padded on the right with zeros.
Tensor AsInput(const Picture& picture, const Normalization& normalization, int width);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_RESAMPLE_H_
