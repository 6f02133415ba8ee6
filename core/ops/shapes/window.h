// The geometry that convolution, pooling and resizing share.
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
  // Sets `output` to the number of positions that the window takes. Fails if there are none.
  absl::Status Slide(bool ceil_mode = false);
  // Sets `output` as a transposed convolution does on spatial axis `axis`. Either list may be
  // empty.
  absl::Status Spread(IntList output_padding, IntList output_size, size_t axis);

  // The input index that tap `tap` brings to output `index`, or -1 if there is none.
  int64_t Source(int64_t index, int64_t tap, bool transposed = false) const {
    const int64_t spread = index + pad_before - tap * dilation;
    if (transposed && spread % stride != 0) return -1;
    const int64_t source = transposed ? spread / stride : start(index) + tap * dilation;
    return source >= 0 && source < input ? source : -1;
  }

  int64_t input = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_before = 0;
  int64_t pad_after = 0;
  int64_t output = 1;
};

constexpr bool IsChannelsLast(DataFormat format) {
  return format == DataFormat::kNhwc || format == DataFormat::kNdhwc;
}

// The sizes of the axes other than the batch and the channels.
IntList SpatialSize(const TensorView& tensor, DataFormat format);

// The shape of `tensor` with other such sizes.
Shape WithSpatialSize(const TensorView& tensor, DataFormat format, IntList size);

// A batch of images seen as [count, height, width, channels].
struct Images {
  // With the channels first, each channel is an image. So is each plane of a volume.
  static Images Of(const TensorView& tensor, DataFormat format);

  int64_t count;
  int64_t height;
  int64_t width;
  int64_t channels;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_WINDOW_H_
