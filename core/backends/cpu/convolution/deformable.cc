#include <algorithm>
#include <cmath>

#include "core/device/cpu_context.h"
#include "core/ops/shapes/patches.h"

namespace skiff {
namespace {

// Some of the channels of one channels-last image.
template <class T>
struct ChannelRun {
  // Blends the four pixels around a point. Beyond the edges, and at NaN, the image is zero.
  void Sample(T y, T x, T* __restrict out) const {
    std::fill_n(out, length, T{0});
    if (!(y > -1 && y < static_cast<T>(height) && x > -1 && x < static_cast<T>(width))) return;
    const T top = std::floor(y);
    const T left = std::floor(x);
    for (int corner = 0; corner < 4; ++corner) {
      const int64_t row = static_cast<int64_t>(top) + corner / 2;
      const int64_t column = static_cast<int64_t>(left) + corner % 2;
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      const T weight = (corner / 2 == 0 ? 1 - (y - top) : y - top) *
                       (corner % 2 == 0 ? 1 - (x - left) : x - left);
      const T* pixel = first + (row * width + column) * pixel_stride;
      for (int64_t i = 0; i < length; ++i) out[i] += weight * pixel[i];
    }
  }

  const T* first;
  int64_t length;
  int64_t height;
  int64_t width;
  int64_t pixel_stride;
};

// Fills the column of window `window`, counted through the batch. `sample` has room for a pixel.
template <class T>
void SampleWindow(const DeformableColumnsArgs& args, const Patches& patches, int64_t window,
                  T* sample) {
  const Window& rows = patches.rows;
  const Window& columns = patches.columns;
  const int64_t channels = args.x.dim(3);
  const int64_t length = channels / args.deformable_groups;
  const int64_t taps = patches.taps();
  const int64_t image = window / patches.count();
  const int64_t position = window % patches.count();
  for (int64_t group = 0; group < args.deformable_groups; ++group) {
    const ChannelRun<T> run{
        args.x.data<T>() + image * patches.image_size() * channels + group * length, length,
        rows.input, columns.input, channels};
    T* out = args.out.data<T>() + (window * channels + group * length) * taps;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t plane =
          ((image * args.deformable_groups + group) * taps + tap) * patches.count();
      const T* offset = args.offset.data<T>() + 2 * plane + position;
      const int64_t row =
          rows.start(position / columns.output) + tap / columns.kernel * rows.dilation;
      const int64_t column =
          columns.start(position % columns.output) + tap % columns.kernel * columns.dilation;
      run.Sample(static_cast<T>(row) + offset[0], static_cast<T>(column) + offset[patches.count()],
                 sample);
      const T factor = args.mask != nullptr ? args.mask->data<T>()[plane + position] : 1;
      for (int64_t i = 0; i < length; ++i) out[i * taps + tap] = sample[i] * factor;
    }
  }
}

}  // namespace

absl::Status DeformableColumnsCpu(CpuContext& context, const DeformableColumnsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  return VisitAmong<float, double>(args.x.dtype(), [&]<class T>() -> absl::Status {
    SKIFF_ASSIGN_OR_RETURN(const auto samples, context.ScratchPerThread<T>(args.x.dim(3)));
    context.ParallelRanges(args.x.dim(0) * patches.count(), 3 * args.out.dim(3),
                           [&](int64_t begin, int64_t end, int thread) {
                             for (int64_t window = begin; window < end; ++window) {
                               SampleWindow<T>(args, patches, window, samples[thread]);
                             }
                           });
    return absl::OkStatus();
  });
}

}  // namespace skiff
