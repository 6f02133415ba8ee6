#include "core/ops/shapes/convolution.h"

#include "core/ops/shapes/epilogue.h"

namespace skiff {
namespace {

absl::Status CheckFilter(const TensorView& filter, int64_t groups) {
  if (!filter.empty() && filter.dim(0) % groups == 0) return absl::OkStatus();
  return InvalidArgument("filter ", ToString(filter.shape()), " cannot be cut into ", groups,
                         " groups");
}

template <class Args>
absl::StatusOr<ConvGeometry> PaddedGeometry(const Args& args, int64_t in_channels,
                                            int64_t out_channels) {
  if (args.x.dim(3) != in_channels) {
    return InvalidArgument("the image has ", args.x.dim(3), " channels, but the filter takes ",
                           in_channels);
  }
  const auto window = [&](int axis) {
    Window w{args.x.dim(1 + axis), args.filter.dim(2 + axis), args.strides[axis],
             args.dilations[axis]};
    w.Pad(args.paddings, args.padding_algorithm, axis, 2);
    return w;
  };
  return ConvGeometry{args.x.dim(0), in_channels, out_channels, args.groups, window(0), window(1)};
}

}  // namespace

absl::Status CheckWeights(const Conv2dNhwcArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckFilter(args.filter, args.groups));
  return CheckGainAndBias(args, args.filter.dim(0));
}

absl::Status CheckWeights(const Conv2dTransposeNhwcArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckFilter(args.filter, args.groups));
  return CheckGainAndBias(args, args.filter.dim(1) * args.groups);
}

absl::StatusOr<ConvGeometry> GeometryOf(const Conv2dNhwcArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckWeights(args));
  SKIFF_ASSIGN_OR_RETURN(
      ConvGeometry geometry,
      PaddedGeometry(args, args.filter.dim(1) * args.groups, args.filter.dim(0)));
  SKIFF_RETURN_IF_ERROR(geometry.rows.Slide());
  SKIFF_RETURN_IF_ERROR(geometry.columns.Slide());
  return geometry;
}

absl::StatusOr<ConvGeometry> GeometryOf(const Conv2dTransposeNhwcArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckWeights(args));
  SKIFF_ASSIGN_OR_RETURN(ConvGeometry geometry, PaddedGeometry(args, args.filter.dim(0),
                                                               args.filter.dim(1) * args.groups));
  SKIFF_RETURN_IF_ERROR(geometry.rows.Spread(args.output_padding, args.output_size, 0));
  SKIFF_RETURN_IF_ERROR(geometry.columns.Spread(args.output_padding, args.output_size, 1));
  return geometry;
}

absl::Status Conv2dNhwcShape(const Conv2dNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry geometry, GeometryOf(args));
  return SetShapeAfterEpilogue(args, geometry.result_shape());
}

absl::Status Conv2dTransposeNhwcShape(const Conv2dTransposeNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry geometry, GeometryOf(args));
  return SetShapeAfterEpilogue(args, geometry.result_shape());
}

}  // namespace skiff
