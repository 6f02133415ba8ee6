#include <algorithm>

#include "core/backends/cuda/layer.h"
#include "core/backends/cuda/product.h"
#include "core/ops/shapes/convolution.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

absl::StatusOr<cuda::Slide> SlideOf(const Window& window) {
  SKIFF_RETURN_IF_ERROR(CheckFitsKernel(
      std::max({window.input, window.output, SaturatingProduct({window.kernel, window.dilation}),
                window.pad_before})));
  const auto narrow = [](int64_t size) { return static_cast<int>(size); };
  return cuda::Slide{narrow(window.input),  narrow(window.output),   narrow(window.kernel),
                     narrow(window.stride), narrow(window.dilation), narrow(window.pad_before)};
}

bool IsDepthwise(const Conv2dNhwcArgs& args) {
  return args.filter.dim(0) == args.groups && args.filter.dim(1) == 1;
}

// The kernels take a filter with its channels last.
LayerInputs InputsOf(const Conv2dNhwcArgs& args) {
  const int64_t taps = args.filter.dim(2) * args.filter.dim(3);
  return {args.filter,
          IsDepthwise(args) ? AxisSplit{1, args.groups, taps}
                            : AxisSplit{args.filter.dim(0), args.filter.dim(1), taps},
          args.gain, args.bias};
}

cuda::Walk<3> WalkOverGroups(int64_t groups, int64_t left, int64_t right, int64_t out) {
  return WalkOf<3>({groups}, {Shape{left}, Shape{right}, Shape{out}});
}

}  // namespace

PackResult Conv2dNhwcPackCuda(const Gpu& gpu, const Conv2dNhwcArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckWeights(args));
  return InputsOf(args).Pack(gpu);
}

absl::Status Conv2dNhwcCuda(CudaContext& context, const Conv2dNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry g, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(const cuda::Slide rows, SlideOf(g.rows));
  SKIFF_ASSIGN_OR_RETURN(const cuda::Slide columns, SlideOf(g.columns));
  SKIFF_ASSIGN_OR_RETURN(const LayerWeights weights, InputsOf(args).Weights(context, args.packed));
  SKIFF_ASSIGN_OR_RETURN(const LayerEnd end, LayerEnd::Of(args, weights));
  const auto* x = args.x.data<float>();
  return end.Run(context, g.result_shape(), [&](const cuda::Ending& ending, float* out) {
    if (IsDepthwise(args)) {
      InLanesOf(g.groups, [&]<int kLanes> {
        Launch(context, ElementCount(g.result_shape()) / kLanes,
               cuda::Depthwise<kLanes>{rows, columns, g.groups, x, weights.matrix, ending, out});
      });
      return absl::OkStatus();
    }
    // One product for each group: its channels of each pixel's patch, times its filters.
    const int64_t channels = g.in_channels / g.groups;
    const int64_t depth = channels * rows.taps * columns.taps;
    const int64_t filters = g.out_channels / g.groups;
    Product product{.rows = g.batch * rows.output * columns.output,
                    .columns = filters,
                    .depth = depth,
                    .left = {x, g.in_channels},
                    .right = {weights.matrix, depth},
                    .out = out,
                    .out_row_stride = g.out_channels,
                    .batch = WalkOverGroups(g.groups, channels, filters * depth, filters),
                    .ending = ending};
    if (!g.is_pointwise()) product.left.patches = {rows, columns, channels};
    return Multiply(context, product);
  });
}

// The filter is read as it lies.
PackResult Conv2dTransposeNhwcPackCuda(const Gpu&, const Conv2dTransposeNhwcArgs&) {
  return nullptr;
}

// Every tap of every input pixel is one product, and each output adds up its own.
absl::Status Conv2dTransposeNhwcCuda(CudaContext& context, const Conv2dTransposeNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry g, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(const cuda::Slide rows, SlideOf(g.rows));
  SKIFF_ASSIGN_OR_RETURN(const cuda::Slide columns, SlideOf(g.columns));
  const LayerWeights weights{args.filter.data<float>(), OptionalFloats(args.gain),
                             OptionalFloats(args.bias)};
  SKIFF_ASSIGN_OR_RETURN(const LayerEnd end, LayerEnd::Of(args, weights));
  const int64_t pixels = g.batch * rows.input * columns.input;
  const int64_t depth = g.in_channels / g.groups;
  const int64_t taps = args.filter.size() / g.in_channels;
  SKIFF_ASSIGN_OR_RETURN(float* products,
                         context.Scratch<float>(SaturatingProduct({pixels, taps, g.groups})));
  if (pixels > 0) {
    SKIFF_RETURN_IF_ERROR(
        Multiply(context, {.rows = pixels,
                           .columns = taps,
                           .depth = depth,
                           .left = {args.x.data<float>(), g.in_channels},
                           .right = {weights.matrix, 1, taps},
                           .out = products,
                           .out_row_stride = taps * g.groups,
                           .batch = WalkOverGroups(g.groups, depth, depth * taps, taps)}));
  }
  return end.Run(context, g.result_shape(), [&](const cuda::Ending& ending, float* out) {
    Launch(context, ElementCount(g.result_shape()),
           cuda::Col2im{{rows}, {columns}, g.out_channels, products, ending, out});
    return absl::OkStatus();
  });
}

}  // namespace skiff
