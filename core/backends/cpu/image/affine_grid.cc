#include <array>

#include "core/device/cpu_context.h"
#include "generated/args/image.h"

namespace skiff {
namespace {

// Where pixel `index` of `size` lies, from -1 to 1. Aligning the corners of one pixel gives NaN, as
// in Paddle.
template <class T>
T Coordinate(int64_t index, int64_t size, bool align_corners) {
  return static_cast<T>(2 * index + 1 - size) / static_cast<T>(align_corners ? size - 1 : size);
}

// `index` counts the points through the batch.
template <class T>
void MapPoint(const AffineGridArgs& args, int64_t index) {
  const auto axes = static_cast<int>(args.out.dim(-1));
  T* out = args.out.data<T>() + index * axes;
  // A point has its coordinates in the reverse order of the axes.
  std::array<T, 3> point = {};
  for (int i = 0; i < axes; ++i) {
    const int64_t size = args.out.dim(axes - i);
    point[i] = Coordinate<T>(index % size, size, args.align_corners);
    index /= size;
  }
  for (int i = 0; i < axes; ++i) {
    const T* row = args.theta.data<T>() + (index * axes + i) * (axes + 1);
    out[i] = row[axes];
    for (int j = 0; j < axes; ++j) out[i] += row[j] * point[j];
  }
}

}  // namespace

absl::Status AffineGridCpu(CpuContext& context, const AffineGridArgs& args) {
  VisitAmong<float, double>(args.theta.dtype(), [&]<class T> {
    context.ParallelFor(args.out.size() / args.out.dim(-1), 50,
                        [&](int64_t index) { MapPoint<T>(args, index); });
  });
  return absl::OkStatus();
}

}  // namespace skiff
