// From the bytes of a picture to a model's input, which is [count, 3, height, width].
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_PICTURES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_PICTURES_H_

#include "core/backends/cuda/device/walk.h"
#include "core/base/pixel_sampling.h"

namespace skiff::cuda {

template <class Sampling>
struct SamplePicture {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto x = static_cast<int>(width.Take(index));
    const auto y = static_cast<int>(height.Take(index));
    input.Write(samplings[index], x, y, width.size(), height.size(),
                out + index * 3 * height.size() * width.size());
  }

  PictureInput input;
  const Sampling* samplings;
  Divisor width;
  Divisor height;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_PICTURES_H_
