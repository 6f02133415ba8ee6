// The geometry that convolution and pooling share.
#ifndef SKIFF_CORE_OPS_SHAPES_WINDOW_H_
#define SKIFF_CORE_OPS_SHAPES_WINDOW_H_

#include "absl/status/statusor.h"
#include "core/tensor/tensor_view.h"
#include "skiff/enums/data_format.h"
#include "skiff/enums/padding_algorithm.h"

namespace skiff {

// A window that slides along one axis.
struct Window {
  // The length that the dilated kernel covers.
  int64_t extent() const { return (kernel - 1) * dilation + 1; }
  // The input index under the first tap of output `index`; negative in the padding.
  int64_t start(int64_t index) const { return index * stride - pad_before; }

  // Sets the padding of spatial axis `axis`, of `axes` in all. `paddings` has one number for each
  // axis, or two.
  void Pad(IntList paddings, PaddingAlgorithm algorithm, size_t axis, size_t axes);
  // Sets `output` to the number of places that the window takes. Fails if there are none.
  absl::Status Slide(bool ceil_mode = false);

  int64_t input = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_before = 0;
  int64_t pad_after = 0;
  int64_t output = 1;
};

// A batch of images seen as [count, height, width, channels]. In NCHW, each channel is an image.
struct Images {
  Images(const TensorView& tensor, DataFormat format);

  int64_t count;
  int64_t height;
  int64_t width;
  int64_t channels;
};

// The shape of `images` with another height and width.
Shape WithImageSize(const TensorView& images, DataFormat format, int64_t height, int64_t width);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_WINDOW_H_
