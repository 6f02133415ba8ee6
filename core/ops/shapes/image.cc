#include "core/ops/shapes/image.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/ops/shapes/rules.h"
#include "core/ops/shapes/window.h"

namespace skiff {

float RequestedScale(TensorList size_tensor, const TensorView* scale_tensor, FloatList scale,
                     int axis) {
  if (!size_tensor.empty()) return 0;
  if (scale_tensor != nullptr && !scale_tensor->empty()) {
    return ConvertElement<float>(
        scale_tensor->at(std::min<int64_t>(axis, scale_tensor->size() - 1)));
  }
  return scale.empty() ? 0 : static_cast<float>(scale[std::min<size_t>(axis, scale.size() - 1)]);
}

absl::StatusOr<Shape> shapes::Resized(const TensorView& x, const TensorView* out_size,
                                      TensorList size_tensor, const TensorView* scale_tensor,
                                      DataFormat data_format, int64_t out_h, int64_t out_w,
                                      FloatList scale) {
  const Images images(x, data_format);
  const Shape input = {images.height, images.width};
  Shape size;
  if (!size_tensor.empty()) {
    for (const TensorView& one : size_tensor)
      size.push_back(one.size() == 1 ? one.at(0).integer() : 0);
  } else if (out_size != nullptr) {
    for (int64_t i = 0; i < std::min<int64_t>(out_size->size(), kMaxRank); ++i) {
      size.push_back(out_size->at(i).integer());
    }
  } else {
    size = {out_h, out_w};
    for (const int axis : {0, 1}) {
      const float factor = RequestedScale(size_tensor, scale_tensor, scale, axis);
      if (factor > 0) size[axis] = Scalar(static_cast<float>(input[axis]) * factor).integer();
    }
  }
  if (size.size() != 2 || std::ranges::min(size) < 1 || std::ranges::min(input) < 1) {
    return InvalidArgument("images of size ", ToString(input), " cannot be resized to ",
                           ToString(size));
  }
  return WithImageSize(x, data_format, size[0], size[1]);
}

}  // namespace skiff
