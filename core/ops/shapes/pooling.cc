#include "core/ops/shapes/pooling.h"

#include <algorithm>
#include <limits>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

// The attributes that only some pooling ops have.
struct Options {
  DataFormat data_format = DataFormat::kNchw;
  PaddingAlgorithm padding_algorithm = PaddingAlgorithm::kExplicit;
  bool global_pooling = false;
  bool adaptive = false;
  bool exclusive = true;
};

absl::StatusOr<PoolAxis> AdaptiveAxis(int64_t input, int64_t output) {
  if (input > 0 && output > 0) return PoolAxis{{.input = input, .output = output}, true};
  return InvalidArgument("an image of size ", input, " cannot be pooled to size ", output);
}

template <class Args>
absl::StatusOr<PoolAxis> AxisOf(const Args& args, const Options& options, size_t axis) {
  const IntList size = SpatialSize(args.x, options.data_format);
  if (options.global_pooling) return AdaptiveAxis(size[axis], 1);
  if (options.adaptive) return AdaptiveAxis(size[axis], args.kernel_size[axis]);
  Window window{size[axis], args.kernel_size[axis], args.strides[axis]};
  if (window.kernel < 1) return InvalidArgument("a window cannot have size ", window.kernel);
  window.Pad(args.paddings, options.padding_algorithm, axis, size.size());
  SKIFF_RETURN_IF_ERROR(window.Slide(args.ceil_mode));
  return PoolAxis{window, false, options.exclusive};
}

template <class Args>
absl::StatusOr<PoolAxes> AxesWith(const Args& args, const Options& options) {
  PoolAxes axes;
  for (size_t axis = 0; axis < args.kernel_size.size(); ++axis) {
    SKIFF_ASSIGN_OR_RETURN(axes.emplace_back(), AxisOf(args, options, axis));
  }
  return axes;
}

template <class Args>
absl::Status SetPooledShape(const Args& args, DataFormat format) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  Shape size;
  for (const PoolAxis& axis : axes) size.push_back(axis.window.output);
  return SetShape(args.out, WithSpatialSize(args.x, format, size));
}

template <class Args>
absl::Status SetIndexedShapes(const Args& args) {
  const IntList size = SpatialSize(args.x, DataFormat::kNchw);
  if (ElementCount(size) > std::numeric_limits<int32_t>::max()) {
    return InvalidArgument("int32 cannot index channels of size ", ToString(size));
  }
  SKIFF_RETURN_IF_ERROR(SetPooledShape(args, DataFormat::kNchw));
  return SetShape(args.mask, args.out.shape());
}

template <class Args>
absl::Status SetUnpooledShape(const Args& args) {
  if (args.indices.shape() != args.x.shape()) {
    return InvalidArgument("the indices have shape ", ToString(args.indices.shape()), ", not ",
                           ToString(args.x.shape()));
  }
  Shape size(args.output_size.begin(), args.output_size.end());
  for (int axis = 0; axis < std::ssize(size); ++axis) {
    if (size[axis] > 0) continue;
    Window window{args.x.dim(2 + axis), args.ksize[axis], args.strides[axis]};
    window.Pad(args.paddings, PaddingAlgorithm::kExplicit, axis, size.size());
    SKIFF_RETURN_IF_ERROR(window.Spread({}, {}, axis));
    size[axis] = window.output;
  }
  return SetShape(args.out, WithSpatialSize(args.x, DataFormat::kNchw, size));
}

}  // namespace

PoolAxis::Cell PoolAxis::operator[](int64_t index) const {
  if (adaptive) {
    const int64_t begin = index * window.input / window.output;
    const int64_t end = DivideRoundingUp((index + 1) * window.input, window.output);
    return {begin, end, end - begin};
  }
  const int64_t begin = window.start(index);
  // Paddle limits a window by the padding before the image, also at its end.
  const int64_t end = std::min(begin + window.kernel, window.input + window.pad_before);
  const int64_t inside = std::min(end, window.input) - std::max<int64_t>(begin, 0);
  const int64_t first = std::clamp<int64_t>(begin, 0, window.input);
  return {first, std::clamp(end, first, window.input), exclusive ? inside : end - begin};
}

absl::StatusOr<PoolAxes> AxesOf(const Pool2dArgs& args) {
  return AxesWith(args, {args.data_format, args.padding_algorithm, args.global_pooling,
                         args.adaptive, args.exclusive});
}

absl::StatusOr<PoolAxes> AxesOf(const Pool3dArgs& args) {
  return AxesWith(args, {args.data_format, args.padding_algorithm, args.global_pooling,
                         args.adaptive, args.exclusive});
}

absl::StatusOr<PoolAxes> AxesOf(const LpPool2dArgs& args) {
  return AxesWith(args, {args.data_format, args.padding_algorithm});
}

absl::StatusOr<PoolAxes> AxesOf(const MaxPool2dWithIndexArgs& args) {
  return AxesWith(args, {.global_pooling = args.global_pooling, .adaptive = args.adaptive});
}

absl::StatusOr<PoolAxes> AxesOf(const MaxPool3dWithIndexArgs& args) {
  return AxesWith(args, {.global_pooling = args.global_pooling, .adaptive = args.adaptive});
}

absl::Status Pool2dShape(const Pool2dArgs& args) { return SetPooledShape(args, args.data_format); }

absl::Status Pool3dShape(const Pool3dArgs& args) { return SetPooledShape(args, args.data_format); }

absl::Status LpPool2dShape(const LpPool2dArgs& args) {
  return SetPooledShape(args, args.data_format);
}

absl::Status MaxPool2dWithIndexShape(const MaxPool2dWithIndexArgs& args) {
  return SetIndexedShapes(args);
}

absl::Status MaxPool3dWithIndexShape(const MaxPool3dWithIndexArgs& args) {
  return SetIndexedShapes(args);
}

absl::Status UnpoolShape(const UnpoolArgs& args) { return SetUnpooledShape(args); }

absl::Status Unpool3dShape(const Unpool3dArgs& args) { return SetUnpooledShape(args); }

}  // namespace skiff
