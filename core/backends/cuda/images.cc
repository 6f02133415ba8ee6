#include <vector>

#include "core/backends/common/ruler.h"
#include "core/backends/common/tap_maker.h"
#include "core/backends/cuda/lines.h"
#include "core/ops/shapes/pictures.h"
#include "core/ops/shapes/pooling.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// `entry(axis, index)` describes one output row or column, and `how` is the kernel's other field.
template <template <int> class Kernel>
absl::Status MapImages(CudaContext& context, const auto& args, bool how, const auto& entry) {
  const TensorView& x = args.x;
  const MutableTensorView& out = args.out;
  const Images from = Images::Of(x, args.data_format);
  const Images to = Images::Of(out, args.data_format);
  std::vector<decltype(entry(0, 0))> entries;
  entries.reserve(to.height + to.width);
  for (int64_t i = 0; i < to.height + to.width; ++i)
    entries.push_back(i < to.height ? entry(0, i) : entry(1, i - to.height));
  SKIFF_ASSIGN_OR_RETURN(const auto* table, context.Table(std::move(entries)));
  InLanesOf(from.channels, [&]<int kLanes> {
    Launch(context, out.size() / kLanes,
           Kernel<kLanes>{{x.data<float>(), from.height, from.width, from.channels, table,
                           out.data<float>(), to.height, to.width},
                          how});
  });
  return absl::OkStatus();
}

cuda::ResizeSample EntryOf(const Ruler::Sample& sample) {
  return {sample.first, sample.second, sample.share};
}

template <class Sampling>
absl::Status SamplePicture(CudaContext& context, const auto& args) {
  const MutableTensorView& out = args.out;
  const TensorView& samplings = args.samplings;
  Launch(context, out.size() / 3,
         cuda::SamplePicture<Sampling>{PictureInputOf(args), samplings.data<Sampling>(), args.width,
                                       args.height, out.data<float>()});
  return absl::OkStatus();
}

}  // namespace

absl::Status Pool2dCuda(CudaContext& context, const Pool2dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  const bool takes_largest = args.pooling_type == PoolingType::kMax;
  const Images images = Images::Of(args.x, args.data_format);
  // A mean of whole images has few results, so each needs more than one thread.
  if (!takes_largest && axes[0].adaptive && args.out.size() == images.count * images.channels) {
    const int64_t pixels = images.height * images.width;
    return ReduceLines<float>(context, {images.count, pixels, images.channels},
                              {{cuda::Combination::kSum},
                               static_cast<float>(pixels),
                               args.x.data<float>(),
                               args.out.data<float>()});
  }
  return MapImages<cuda::Pool>(context, args, takes_largest, [&](int axis, int64_t index) {
    const PoolAxis::Cell cell = axes[axis][index];
    return cuda::PoolCell{cell.begin, cell.end, cell.divisor};
  });
}

absl::Status NearestInterpCuda(CudaContext& context, const NearestInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  const Ruler rulers[] = {{resize, 0}, {resize, 1}};
  return MapImages<cuda::Resize>(context, args, /*how=*/false, [&](int axis, int64_t index) {
    return EntryOf(rulers[axis].Nearest(index));
  });
}

absl::Status BilinearInterpCuda(CudaContext& context, const BilinearInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  const Ruler rulers[] = {{resize, 0}, {resize, 1}};
  return MapImages<cuda::Resize>(context, args, /*how=*/true, [&](int axis, int64_t index) {
    return EntryOf(rulers[axis].Linear(index, args.align_mode));
  });
}

absl::Status ResampleCuda(CudaContext& context, const ResampleArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resampling plan, PassesOf(args));
  if (plan.axes.empty()) CopyView(context.stream(), args.x, StridedView(args.x), args.out);
  Shape shape = args.x.shape();
  const auto* from = args.x.data<float>();
  for (const Resampling::Axis& axis : plan.axes) {
    const AxisSplit split = SplitAtAxis(shape, axis.index);
    shape[axis.index] = axis.to;
    const TapMaker maker(args, plan, axis);
    const int64_t count = SaturatingProduct({axis.to, maker.count()});
    SKIFF_RETURN_IF_ERROR(CheckFitsKernel(count));
    std::vector<ResamplingTap> taps(count);
    for (int64_t i = 0; i < axis.to; ++i) maker.Make(i, &taps[i * maker.count()]);
    SKIFF_ASSIGN_OR_RETURN(const ResamplingTap* table, context.Table(std::move(taps)));
    SKIFF_ASSIGN_OR_RETURN(float* to, &axis == &plan.axes.back()
                                          ? args.out.data<float>()
                                          : context.Scratch<float>(ElementCount(shape)));
    Launch(context, ElementCount(shape),
           cuda::BlendAlongAxis{from, split.size, split.inner, axis.to, table, maker.count(),
                                static_cast<float>(args.extrapolation_value), to});
    from = to;
  }
  return absl::OkStatus();
}

absl::Status GridSampleCuda(CudaContext& context, const GridSampleArgs& args) {
  const int64_t planes = args.x.dim(0) * args.x.dim(1);
  const auto launch = [&]<int kCorners> {
    Launch(context, args.out.size(),
           cuda::GridSample<kCorners>{GridRules::Of(args), args.x.data<float>(), args.x.dim(1),
                                      args.x.size() / planes, args.grid.data<float>(),
                                      args.out.size() / planes, args.out.data<float>()});
    return absl::OkStatus();
  };
  if (args.mode == SampleMode::kNearest) return launch.operator()<1>();
  return args.x.rank() == 4 ? launch.operator()<4>() : launch.operator()<8>();
}

absl::Status CutPictureCuda(CudaContext& context, const CutPictureArgs& args) {
  return SamplePicture<BoxSampling>(context, args);
}

absl::Status ScalePictureCuda(CudaContext& context, const ScalePictureArgs& args) {
  return SamplePicture<AreaSampling>(context, args);
}

}  // namespace skiff
