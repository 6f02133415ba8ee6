#include <utility>

#include "core/backends/cpu/convolution/algorithm.h"

namespace skiff {
namespace {

ConvResult ChooseAlgorithm(const Conv2dNhwcArgs& args) {
  if (args.allow_winograd && SuitsWinograd(args)) return PackWinograd(args);
  const bool is_depthwise =
      args.groups > 1 && args.filter.dim(0) == args.groups && args.filter.dim(1) == 1;
  return is_depthwise ? PackDepthwise(args) : PackIndirect(args);
}

ConvResult ChooseAlgorithm(const Conv2dTransposeNhwcArgs& args) { return PackTransposed(args); }

template <class Args>
ConvResult Pack(const Args& args) {
  SKIFF_RETURN_IF_ERROR(CheckWeights(args));
  SKIFF_ASSIGN_OR_RETURN(std::unique_ptr<ConvAlgorithm> algorithm, ChooseAlgorithm(args));
  SKIFF_ASSIGN_OR_RETURN(algorithm->epilogue, CpuEpilogue::Of(args));
  return algorithm;
}

// float64 serves to check numbers, not to serve models, so it gets the definition and no more.
template <class Args>
absl::Status ConvolvePlainly(CpuContext& context, const Args& args) {
  constexpr bool kTransposed = std::is_same_v<Args, Conv2dTransposeNhwcArgs>;
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry g, GeometryOf(args));
  const auto* x = args.x.template data<double>();
  const auto* filter = args.filter.template data<double>();
  auto* out = args.out.template data<double>();
  const int64_t inputs = g.in_channels / g.groups;
  const int64_t outputs = g.out_channels / g.groups;
  const int64_t taps = g.rows.kernel * g.columns.kernel;
  context.ParallelFor(ElementCount(g.result_shape()), taps * inputs, [&](int64_t index) {
    const int64_t channel = index % g.out_channels;
    const int64_t pixel = index / g.out_channels;
    const int64_t line = pixel / g.columns.output;
    const int64_t first_input = channel / outputs * inputs;
    double sum = 0;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t row = g.rows.Source(line % g.rows.output, tap / g.columns.kernel, kTransposed);
      const int64_t column =
          g.columns.Source(pixel % g.columns.output, tap % g.columns.kernel, kTransposed);
      if (row < 0 || column < 0) continue;
      const int64_t source = (line / g.rows.output * g.rows.input + row) * g.columns.input + column;
      for (int64_t k = 0; k < inputs; ++k) {
        const int64_t weight =
            kTransposed ? (first_input + k) * outputs + channel % outputs : channel * inputs + k;
        sum += x[source * g.in_channels + first_input + k] * filter[weight * taps + tap];
      }
    }
    out[index] = sum;
  });
  return absl::OkStatus();
}

template <class Args>
absl::Status Convolve(CpuContext& context, const Args& args) {
  const TensorView& x = args.x;
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry geometry, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(const auto* algorithm, PackedAs<ConvAlgorithm>(args.packed));
  std::unique_ptr<ConvAlgorithm> fresh;
  if (algorithm == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, Pack(args));
    algorithm = fresh.get();
  }
  return RunFused(context, geometry.result_shape(), args.residual, algorithm->epilogue, args.out,
                  [&](const FusedOutput& out) {
                    return algorithm->Run(context, geometry, x.data<float>(), out);
                  });
}

}  // namespace

PackResult Conv2dNhwcPackCpu(const Conv2dNhwcArgs& args) { return Pack(args); }

absl::Status Conv2dNhwcCpu(CpuContext& context, const Conv2dNhwcArgs& args) {
  return Convolve(context, args);
}

absl::Status Conv2dNhwcPlainCpu(CpuContext& context, const Conv2dNhwcArgs& args) {
  return ConvolvePlainly(context, args);
}

PackResult Conv2dTransposeNhwcPackCpu(const Conv2dTransposeNhwcArgs& args) { return Pack(args); }

absl::Status Conv2dTransposeNhwcCpu(CpuContext& context, const Conv2dTransposeNhwcArgs& args) {
  return Convolve(context, args);
}

absl::Status Conv2dTransposeNhwcPlainCpu(CpuContext& context, const Conv2dTransposeNhwcArgs& args) {
  return ConvolvePlainly(context, args);
}

}  // namespace skiff
