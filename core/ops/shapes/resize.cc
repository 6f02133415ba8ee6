#include "core/ops/shapes/resize.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/ops/shapes/window.h"

namespace skiff {
namespace {

// The factor that was asked for on spatial axis `axis`, or 0. The last one given serves the rest.
float RequestedScale(const TensorView* scale_tensor, FloatList scale, int axis) {
  if (scale_tensor != nullptr && !scale_tensor->empty()) {
    return ConvertElement<float>(
        scale_tensor->at(std::min<int64_t>(axis, scale_tensor->size() - 1)));
  }
  return scale.empty() ? 0 : static_cast<float>(scale[std::min<size_t>(axis, scale.size() - 1)]);
}

Shape SizeIn(TensorList size_tensor) {
  Shape size;
  for (const TensorView& one : size_tensor)
    size.push_back(one.size() == 1 ? one.at(0).integer() : 0);
  return size;
}

Shape SizeIn(const TensorView& out_size) {
  Shape size;
  for (int64_t i = 0; i < std::min<int64_t>(out_size.size(), kMaxRank); ++i) {
    size.push_back(out_size.at(i).integer());
  }
  return size;
}

// `size` is what the attributes say, which anything else overrides.
template <class Args>
absl::StatusOr<Resize> Resolve(const Args& args, const Shape& size) {
  Resize resize{SpatialSize(args.x, args.data_format), size, {}, args.align_corners};
  if (!args.size_tensor.empty()) {
    resize.to = SizeIn(args.size_tensor);
  } else {
    for (int axis = 0; axis < std::ssize(size); ++axis) {
      const float factor = RequestedScale(args.scale_tensor, args.scale, axis);
      const float scaled = static_cast<float>(resize.from[axis]) * factor;
      if (factor > 0) resize.to[axis] = Scalar(scaled).integer();
      if (!args.recompute_scale) resize.scale[axis] = factor;
    }
    if (args.out_size != nullptr) resize.to = SizeIn(*args.out_size);
  }
  if (resize.to.size() != size.size() || std::ranges::min(resize.to) < 1 ||
      std::ranges::min(resize.from) < 1) {
    return InvalidArgument("images of size ", ToString(resize.from), " cannot be resized to ",
                           ToString(resize.to));
  }
  return resize;
}

template <class Args>
absl::Status SetResizedShape(const Args& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  return SetShape(args.out, WithSpatialSize(args.x, args.data_format, resize.to));
}

}  // namespace

absl::StatusOr<Resize> ResizeOf(const LinearInterpArgs& args) {
  return Resolve(args, {args.out_w});
}

absl::StatusOr<Resize> ResizeOf(const NearestInterpArgs& args) {
  return Resolve(args, {args.out_h, args.out_w});
}

absl::StatusOr<Resize> ResizeOf(const BilinearInterpArgs& args) {
  return Resolve(args, {args.out_h, args.out_w});
}

absl::StatusOr<Resize> ResizeOf(const BicubicInterpArgs& args) {
  return Resolve(args, {args.out_h, args.out_w});
}

absl::StatusOr<Resize> ResizeOf(const TrilinearInterpArgs& args) {
  return Resolve(args, {args.out_d, args.out_h, args.out_w});
}

absl::Status LinearInterpShape(const LinearInterpArgs& args) { return SetResizedShape(args); }
absl::Status NearestInterpShape(const NearestInterpArgs& args) { return SetResizedShape(args); }
absl::Status BilinearInterpShape(const BilinearInterpArgs& args) { return SetResizedShape(args); }
absl::Status BicubicInterpShape(const BicubicInterpArgs& args) { return SetResizedShape(args); }
absl::Status TrilinearInterpShape(const TrilinearInterpArgs& args) { return SetResizedShape(args); }

}  // namespace skiff
