#include <algorithm>

#include "core/backends/cuda/epilogue.h"
#include "core/backends/cuda/product.h"
#include "core/ops/shapes/convolution.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// The size of the buffer of patches: enough to fill any card, and a bound on what a large image
// takes.
constexpr int64_t kMostPatchElements = 16 << 20;

cuda::Slide SlideOf(const Window& window) {
  return {window.input,  window.output,   window.kernel,
          window.stride, window.dilation, window.pad_before};
}

// One product for each group: its part of each pixel's patch, times its filters.
absl::Status Convolve(CudaContext& context, const ConvGeometry& g, const float* x,
                      const float* filter, float* out) {
  const int64_t pixels = g.batch * g.rows.output * g.columns.output;
  const int64_t patch = g.in_channels * g.rows.kernel * g.columns.kernel;
  const int64_t depth = patch / g.groups;
  const int64_t filters = g.out_channels / g.groups;
  const auto multiply = [&](const float* patches, int64_t first, int64_t count) {
    Product{count,
            depth,
            filters,
            {patches, patch, depth},
            {filter, depth, filters * depth, /*transposed=*/true},
            out + first * g.out_channels,
            g.out_channels,
            filters,
            g.groups}
        .Run(context);
  };
  if (g.is_pointwise()) {
    multiply(x, 0, pixels);
    return absl::OkStatus();
  }
  const int64_t step = std::clamp<int64_t>(kMostPatchElements / patch, 1, pixels);
  SKIFF_ASSIGN_OR_RETURN(float* patches, context.Scratch<float>(step * patch));
  for (int64_t first = 0; first < pixels; first += step) {
    const int64_t count = std::min(step, pixels - first);
    Launch(context, count * patch,
           cuda::Im2col{SlideOf(g.rows), SlideOf(g.columns), g.in_channels, x, first, patches});
    multiply(patches, first, count);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Conv2dNhwcCuda(CudaContext& context, const Conv2dNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry g, GeometryOf(args));
  const auto* x = args.x.data<float>();
  const auto* filter = args.filter.data<float>();
  return RunWithEpilogue(context, g.result_shape(), g.out_channels, args, [&](float* out) {
    if (g.groups != g.in_channels || g.groups != g.out_channels)
      return Convolve(context, g, x, filter, out);
    Launch(context, ElementCount(g.result_shape()),
           cuda::Depthwise{SlideOf(g.rows), SlideOf(g.columns), g.groups, x, filter, out});
    return absl::OkStatus();
  });
}

// An image at a time: every tap of every input pixel is one product, and each output adds up its
// own.
absl::Status Conv2dTransposeNhwcCuda(CudaContext& context, const Conv2dTransposeNhwcArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry g, GeometryOf(args));
  const int64_t pixels = g.rows.input * g.columns.input;
  const int64_t depth = g.in_channels / g.groups;
  const int64_t columns = args.filter.size() / g.in_channels;
  const int64_t out_size = g.rows.output * g.columns.output * g.out_channels;
  SKIFF_ASSIGN_OR_RETURN(float* products,
                         context.Scratch<float>(SaturatingProduct({pixels, columns, g.groups})));
  return RunWithEpilogue(context, g.result_shape(), g.out_channels, args, [&](float* out) {
    for (int64_t image = 0; image < g.batch; ++image) {
      Product{pixels,
              depth,
              columns,
              {args.x.data<float>() + image * pixels * g.in_channels, g.in_channels, depth},
              {args.filter.data<float>(), columns, depth * columns},
              products,
              columns * g.groups,
              columns,
              g.groups}
          .Run(context);
      Launch(context, out_size,
             cuda::Col2im{SlideOf(g.rows), SlideOf(g.columns), g.out_channels, products,
                          out + image * out_size});
    }
    return absl::OkStatus();
  });
}

}  // namespace skiff
