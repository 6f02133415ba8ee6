#include "core/ops/shapes/gradient.h"

#include "core/ops/shapes/axes.h"
#include "core/ops/shapes/expect.h"
#include "generated/args/shape.h"

namespace skiff {

absl::StatusOr<ConvGeometry> GeometryOf(const ConvolutionGradArgs& args) {
  const auto window = [&](int axis) {
    Window w{args.x.dim(1 + axis), args.filter.dim(2 + axis), args.strides[axis],
             args.dilations[axis]};
    w.Pad(args.paddings, args.padding_algorithm, axis, 2);
    w.output = args.result_grad.dim(1 + axis);
    return w;
  };
  const ConvGeometry g{args.x.dim(0), args.x.dim(3), args.result_grad.dim(3),
                       args.groups,   window(0),     window(1)};
  const auto [whole, cut] = args.transposed ? std::pair(g.in_channels, g.out_channels)
                                            : std::pair(g.out_channels, g.in_channels);
  if (args.filter.empty() || whole != args.filter.dim(0) || whole % g.groups != 0 ||
      cut % g.groups != 0 || cut / g.groups != args.filter.dim(1) ||
      args.result_grad.dim(0) != g.batch) {
    return InvalidArgument("the gradient is not that of a convolution with this filter");
  }
  return g;
}

absl::Status ConvolutionGradShape(const ConvolutionGradArgs& args) {
  SKIFF_RETURN_IF_ERROR(GeometryOf(args).status());
  return SetShape(args.out, (args.of_filter ? args.filter : args.x).shape());
}

absl::StatusOr<PoolAxes> AxesOf(const Pool2dGradArgs& args) {
  return AxesOf(Pool2dArgs{args.x, args.kernel_size, args.pooling_type, args.strides, args.paddings,
                           args.padding_algorithm, args.ceil_mode, args.exclusive,
                           args.global_pooling, args.adaptive, args.data_format, args.out});
}

absl::Status Pool2dGradShape(const Pool2dGradArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  SKIFF_RETURN_IF_ERROR(ExpectShape(
      args.result_grad,
      WithSpatialSize(args.x, args.data_format, {axes[0].window.output, axes[1].window.output}),
      "the gradient"));
  return SetShape(args.out, args.x.shape());
}

absl::Status RestoreAxisShape(const RestoreAxisArgs& args) {
  Shape shape = args.x.shape();
  if (args.operand.rank() == 1) {
    SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(args.axis, args.x.rank() + 1));
    shape.insert(shape.begin() + axis, 1);
  }
  return SetShape(args.out, shape);
}

absl::Status SplitLikeShape(const SplitLikeArgs& args) {
  Shape sizes;
  for (const TensorView& part : args.parts) {
    SKIFF_ASSIGN_OR_RETURN(const int axis, ExistingAxis(args.axis, part));
    sizes.push_back(part.dim(axis));
  }
  return SplitShape({args.x, sizes, args.axis, args.out});
}

}  // namespace skiff
