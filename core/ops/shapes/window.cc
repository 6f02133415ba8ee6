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

absl::Status Window::Spread(IntList output_padding, IntList output_size, size_t axis) {
  if (input == 0 || SaturatingProduct({input, stride}) > kMaxElements ||
      SaturatingProduct({kernel, dilation}) > kMaxElements) {
    return InvalidArgument("an image of size ", input, " cannot be spread");
  }
  const int64_t least = (input - 1) * stride + extent() - pad_before - pad_after;
  output = least + (output_padding.empty() ? 0 : output_padding[axis]);
  if (!output_size.empty()) {
    output = output_size[axis];
    if (output < least || output >= least + stride) {
      return InvalidArgument("output_size ", output, " is not from ", least, " to ",
                             least + stride - 1);
    }
  }
  return output > 0 ? absl::OkStatus() : InvalidArgument("the padding leaves no output");
}

IntList SpatialSize(const TensorView& tensor, DataFormat format) {
  return IntList(tensor.shape()).subspan(IsChannelsLast(format) ? 1 : 2, tensor.rank() - 2);
}

Shape WithSpatialSize(const TensorView& tensor, DataFormat format, IntList size) {
  Shape shape = tensor.shape();
  std::ranges::copy(size, shape.begin() + (IsChannelsLast(format) ? 1 : 2));
  return shape;
}

Images Images::Of(const TensorView& tensor, DataFormat format) {
  const bool last = IsChannelsLast(format);
  const int rows = tensor.rank() - (last ? 3 : 2);
  return {ElementCount(IntList(tensor.shape()).first(rows)), tensor.dim(rows), tensor.dim(rows + 1),
          last ? tensor.dim(-1) : 1};
}

}  // namespace skiff
