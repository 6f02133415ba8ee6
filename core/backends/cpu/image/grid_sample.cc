#include <algorithm>

#include "core/backends/common/grid_points.h"
#include "core/device/cpu_context.h"
#include "generated/args/image.h"

namespace skiff {
namespace {

// The points of a block have their corners found once, for all the channels.
constexpr int64_t kBlockPoints = 256;

template <class T, int kCorners>
void SampleAll(const CpuContext& context, const GridSampleArgs& args) {
  const GridRules rules = GridRules::Of(args);
  const int64_t channels = args.x.dim(1);
  const int64_t pixels = args.x.size() / (args.x.dim(0) * channels);
  const int64_t points = args.out.size() / (args.x.dim(0) * channels);
  const int64_t blocks = DivideRoundingUp(points, kBlockPoints);
  const int64_t cycles = std::min(points, kBlockPoints) * (channels + 10) * int64_t{kCorners};
  context.ParallelFor(args.x.dim(0) * blocks, cycles, [&](int64_t block) {
    const int64_t image = block / blocks;
    const int64_t first = block % blocks * kBlockPoints;
    const int64_t count = std::min(kBlockPoints, points - first);
    Corners<T, kCorners> corners[kBlockPoints];
    for (int64_t i = 0; i < count; ++i) {
      const int64_t point = image * points + first + i;
      corners[i] = rules.CornersOf<kCorners>(args.grid.data<T>() + point * rules.axes);
    }
    for (int64_t channel = image * channels; channel < (image + 1) * channels; ++channel) {
      const T* x = args.x.data<T>() + channel * pixels;
      T* out = args.out.data<T>() + channel * points + first;
      for (int64_t i = 0; i < count; ++i) out[i] = corners[i].Blend(x);
    }
  });
}

}  // namespace

absl::Status GridSampleCpu(CpuContext& context, const GridSampleArgs& args) {
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    if (args.mode == SampleMode::kNearest) {
      SampleAll<T, 1>(context, args);
    } else if (args.x.rank() == 4) {
      SampleAll<T, 4>(context, args);
    } else {
      SampleAll<T, 8>(context, args);
    }
  });
  return absl::OkStatus();
}

}  // namespace skiff
