#include <cmath>

#include "core/backends/cpu/pooling/pool_images.h"

namespace skiff {
namespace {

ImagePooling::Reduction ReductionOf(PoolingType type) {
  return type == PoolingType::kMax ? ImagePooling::kMax : ImagePooling::kMean;
}

// `to` may be the elements of `x`.
void Raise(const CpuContext& context, const TensorView& x, double power, void* to) {
  VisitAmong<float, double>(x.dtype(), [&]<class T> {
    context.ParallelFor(x.size(), 30, [&](int64_t i) {
      static_cast<T*>(to)[i] = std::pow(x.data<T>()[i], static_cast<T>(power));
    });
  });
}

}  // namespace

absl::Status Pool2dCpu(CpuContext& context, const Pool2dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  const ImagePooling pooling{args.x.dtype(), ReductionOf(args.pooling_type),
                             Images::Of(args.x, args.data_format), axes[0], axes[1]};
  return pooling.Run(context, args.x.bytes(), args.out.bytes());
}

absl::Status Pool3dCpu(CpuContext& context, const Pool3dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  const ImagePooling::Reduction reduction = ReductionOf(args.pooling_type);
  const Images planes = Images::Of(args.x, args.data_format);
  if (reduction == ImagePooling::kMax) {
    const ImagePooling volumes{args.x.dtype(), reduction, planes, axes[1], axes[2], axes[0]};
    return volumes.Run(context, args.x.bytes(), args.out.bytes());
  }
  // A mean is taken within each plane, and then along the depth with those planes as pixels.
  const int64_t depth = axes[0].window.input;
  const int64_t plane_size = axes[1].window.output * axes[2].window.output * planes.channels;
  SKIFF_ASSIGN_OR_RETURN(std::byte * pooled,
                         context.Scratch<std::byte>(
                             SaturatingProduct({planes.count, plane_size, args.x.element_size()})));
  const ImagePooling within{args.x.dtype(), reduction, planes, axes[1], axes[2]};
  SKIFF_RETURN_IF_ERROR(within.Run(context, args.x.bytes(), pooled));
  const ImagePooling between{
      args.x.dtype(), reduction, {planes.count / depth, depth, 1, plane_size}, axes[0], PoolAxis()};
  return between.Run(context, pooled, args.out.bytes());
}

absl::Status LpPool2dCpu(CpuContext& context, const LpPool2dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  SKIFF_ASSIGN_OR_RETURN(std::byte * powers, context.Scratch<std::byte>(args.x.byte_size()));
  Raise(context, args.x, args.norm_type, powers);
  const ImagePooling pooling{args.x.dtype(), ImagePooling::kSum,
                             Images::Of(args.x, args.data_format), axes[0], axes[1]};
  SKIFF_RETURN_IF_ERROR(pooling.Run(context, powers, args.out.bytes()));
  Raise(context, args.out, 1 / args.norm_type, args.out.bytes());
  return absl::OkStatus();
}

}  // namespace skiff
