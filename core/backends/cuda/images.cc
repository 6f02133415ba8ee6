#include <vector>

#include "core/backends/common/ruler.h"
#include "core/backends/cuda/launch.h"
#include "core/ops/shapes/pooling.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// `entry(axis, index)` describes one output row or column, and `how` is the kernel's other field.
template <class Kernel>
absl::Status Resample(CudaContext& context, const auto& args, bool how, const auto& entry) {
  const TensorView& x = args.x;
  const MutableTensorView& out = args.out;
  const Images from = Images::Of(x, args.data_format);
  const Images to = Images::Of(out, args.data_format);
  std::vector<typename Kernel::Entry> entries;
  entries.reserve(to.height + to.width);
  for (int64_t i = 0; i < to.height + to.width; ++i)
    entries.push_back(i < to.height ? entry(0, i) : entry(1, i - to.height));
  SKIFF_ASSIGN_OR_RETURN(const auto* table, context.ScratchCopy(entries));
  Launch(context, out.size(),
         Kernel{{x.data<float>(), from.height, from.width, from.channels, table, out.data<float>(),
                 to.height, to.width},
                how});
  return absl::OkStatus();
}

cuda::Resize::Entry EntryOf(const Ruler::Sample& sample) {
  return {sample.first, sample.second, sample.share};
}

}  // namespace

absl::Status Pool2dCuda(CudaContext& context, const Pool2dArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  const bool takes_largest = args.pooling_type == PoolingType::kMax;
  const Images images = Images::Of(args.x, args.data_format);
  // A mean of whole images has few results, so each needs more than one thread.
  if (!takes_largest && axes[0].adaptive && args.out.size() == images.count * images.channels) {
    const int64_t pixels = images.height * images.width;
    Launch(context, args.out.size(),
           cuda::Reduce{{pixels, images.channels},
                        {cuda::Combiner::kSum},
                        static_cast<float>(pixels),
                        args.x.data<float>(),
                        args.out.data<float>()});
    return absl::OkStatus();
  }
  return Resample<cuda::Pool>(context, args, takes_largest, [&](int axis, int64_t index) {
    const PoolAxis::Cell cell = axes[axis][index];
    return cuda::Pool::Entry{cell.begin, cell.end, cell.divisor};
  });
}

absl::Status NearestInterpCuda(CudaContext& context, const NearestInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  const Ruler rulers[] = {{resize, 0}, {resize, 1}};
  return Resample<cuda::Resize>(context, args, /*how=*/false, [&](int axis, int64_t index) {
    return EntryOf(rulers[axis].Nearest(index));
  });
}

absl::Status BilinearInterpCuda(CudaContext& context, const BilinearInterpArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  const Ruler rulers[] = {{resize, 0}, {resize, 1}};
  return Resample<cuda::Resize>(context, args, /*how=*/true, [&](int axis, int64_t index) {
    return EntryOf(rulers[axis].Linear(index, args.align_mode));
  });
}

}  // namespace skiff
