#include "generated/args/image.h"

#include "core/base/arithmetic.h"
#include "core/base/status.h"
#include "core/ops/shapes/window.h"

namespace skiff {
namespace {

int64_t Channels(const TensorView& x, DataFormat format) {
  return x.dim(IsChannelsLast(format) ? 3 : 1);
}

Shape ImageShape(DataFormat format, int64_t batch, int64_t channels, int64_t height,
                 int64_t width) {
  if (IsChannelsLast(format)) return {batch, height, width, channels};
  return {batch, channels, height, width};
}

absl::Status CheckRuns(int64_t channels, int64_t runs) {
  if (channels % runs == 0) return absl::OkStatus();
  return InvalidArgument("the number of channels, ", channels, ", is not a multiple of ", runs);
}

}  // namespace

absl::Status GridSampleShape(const GridSampleArgs& args) {
  const TensorView& x = args.x;
  const TensorView& grid = args.grid;
  if ((x.rank() != 4 && x.rank() != 5) || grid.rank() != x.rank() || grid.dim(0) != x.dim(0) ||
      grid.dim(-1) != x.rank() - 2 || ElementCount(SpatialSize(x, DataFormat::kNchw)) == 0) {
    return InvalidArgument("a grid of shape ", ToString(grid.shape()), " cannot sample ",
                           ToString(x.shape()));
  }
  return SetShape(args.out,
                  WithSpatialSize(x, DataFormat::kNchw, SpatialSize(grid, DataFormat::kNhwc)));
}

absl::Status AffineGridShape(const AffineGridArgs& args) {
  const IntList size = args.output_shape.subspan(2);
  const int64_t axes = std::ssize(size);
  if (args.theta.dim(1) != axes || args.theta.dim(2) != axes + 1) {
    return InvalidArgument("theta of shape ", ToString(args.theta.shape()),
                           " does not map a grid of size ", ToString(size));
  }
  Shape shape = {args.theta.dim(0)};
  shape.insert(shape.end(), size.begin(), size.end());
  shape.push_back(axes);
  return SetShape(args.out, shape);
}

absl::Status PixelShuffleShape(const PixelShuffleArgs& args) {
  const int64_t side = args.upscale_factor;
  const int64_t channels = Channels(args.x, args.data_format);
  const IntList size = SpatialSize(args.x, args.data_format);
  SKIFF_RETURN_IF_ERROR(CheckRuns(channels, side * side));
  return SetShape(
      args.out, ImageShape(args.data_format, args.x.dim(0), channels / (side * side),
                           SaturatingProduct({size[0], side}), SaturatingProduct({size[1], side})));
}

absl::Status PixelUnshuffleShape(const PixelUnshuffleArgs& args) {
  const int64_t side = args.downscale_factor;
  const IntList size = SpatialSize(args.x, args.data_format);
  if (size[0] % side != 0 || size[1] % side != 0) {
    return InvalidArgument("images of size ", ToString(size), " cannot be cut into squares of ",
                           side);
  }
  const int64_t channels = SaturatingProduct({Channels(args.x, args.data_format), side, side});
  return SetShape(args.out, ImageShape(args.data_format, args.x.dim(0), channels, size[0] / side,
                                       size[1] / side));
}

absl::Status ChannelShuffleShape(const ChannelShuffleArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckRuns(Channels(args.x, args.data_format), args.groups));
  return SetShape(args.out, args.x.shape());
}

absl::Status TemporalShiftShape(const TemporalShiftArgs& args) {
  if (args.x.dim(0) % args.seg_num == 0) return SetShape(args.out, args.x.shape());
  return InvalidArgument(args.x.dim(0), " frames do not make clips of ", args.seg_num);
}

}  // namespace skiff
