#include "core/ops/shapes/pooling.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {

PoolAxis::Cell PoolAxis::operator[](int64_t index) const {
  if (adaptive) {
    const int64_t begin = index * window.input / window.output;
    const int64_t end = DivideRoundingUp((index + 1) * window.input, window.output);
    return {begin, end, end - begin};
  }
  const int64_t begin = window.start(index);
  // Paddle limits a window by the padding before the image, also at its end.
  const int64_t end = std::min(begin + window.kernel, window.input + window.pad_before);
  const int64_t first = std::clamp<int64_t>(begin, 0, window.input);
  return {first, std::clamp(end, first, window.input), end - begin};
}

absl::StatusOr<PoolAxis> AxisOf(const Pool2dArgs& args, int axis) {
  const Images images(args.x, args.data_format);
  const int64_t input = axis == 0 ? images.height : images.width;
  if (args.global_pooling || args.adaptive) {
    const int64_t output = args.global_pooling ? 1 : args.kernel_size[axis];
    if (input > 0 && output > 0) return PoolAxis{{.input = input, .output = output}, true};
    return InvalidArgument("an image of size ", input, " cannot be pooled to size ", output);
  }
  Window window{input, args.kernel_size[axis], args.strides[axis]};
  if (window.kernel < 1) return InvalidArgument("a window cannot have size ", window.kernel);
  window.Pad(args.paddings, args.padding_algorithm, axis, 2);
  SKIFF_RETURN_IF_ERROR(window.Slide(args.ceil_mode));
  return PoolAxis{window};
}

absl::Status Pool2dShape(const Pool2dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxis rows, AxisOf(args, 0));
  SKIFF_ASSIGN_OR_RETURN(const PoolAxis columns, AxisOf(args, 1));
  return SetShape(
      args.out, WithImageSize(args.x, args.data_format, rows.window.output, columns.window.output));
}

}  // namespace skiff
