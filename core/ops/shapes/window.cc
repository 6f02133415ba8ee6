#include "core/ops/shapes/window.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {

void Window::Pad(IntList paddings, PaddingAlgorithm algorithm, size_t axis, size_t axes) {
  if (algorithm == PaddingAlgorithm::kExplicit) {
    const bool symmetric = paddings.size() == axes;
    pad_before = paddings[symmetric ? axis : 2 * axis];
    pad_after = paddings[symmetric ? axis : 2 * axis + 1];
  } else if (algorithm == PaddingAlgorithm::kSame) {
    dilation = 1;
    const int64_t total =
        std::max<int64_t>((DivideRoundingUp(input, stride) - 1) * stride + kernel - input, 0);
    pad_before = total / 2;
    pad_after = total - pad_before;
  }
}

absl::Status Window::Slide(bool ceil_mode) {
  if (kernel < 1 || SaturatingProduct({kernel, dilation}) > kMaxElements) {
    return InvalidArgument("a window cannot have size ", kernel);
  }
  // As in Paddle the division truncates, so a window that sticks out by less than a stride fits.
  const int64_t room = input + pad_before + pad_after - extent();
  output = (room + (ceil_mode ? stride - 1 : 0)) / stride + 1;
  if (input > 0 && output > 0) return absl::OkStatus();
  return InvalidArgument("an image of size ", input, ", padded by ", pad_before + pad_after,
                         ", is too small for a window of size ", extent());
}

Images::Images(const TensorView& tensor, DataFormat format) {
  const bool last = format == DataFormat::kNhwc;
  count = last ? tensor.dim(0) : tensor.dim(0) * tensor.dim(1);
  height = tensor.dim(last ? 1 : 2);
  width = tensor.dim(last ? 2 : 3);
  channels = last ? tensor.dim(3) : 1;
}

Shape WithImageSize(const TensorView& images, DataFormat format, int64_t height, int64_t width) {
  if (format == DataFormat::kNhwc) return {images.dim(0), height, width, images.dim(3)};
  return {images.dim(0), images.dim(1), height, width};
}

}  // namespace skiff
