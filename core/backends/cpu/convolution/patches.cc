#include "core/ops/shapes/patches.h"

#include <algorithm>

#include "core/device/cpu_context.h"

namespace skiff {
namespace {

// Calls `visit(element, pixel)` for each element of one channel's columns that is not padding.
template <class Visitor>
void ForEachTap(const Patches& patches, const Visitor& visit) {
  const Window& rows = patches.rows;
  const Window& columns = patches.columns;
  for (int64_t tap = 0; tap < patches.taps(); ++tap) {
    const int64_t across = tap % columns.kernel;
    for (int64_t line = 0; line < rows.output; ++line) {
      const int64_t row = rows.Source(line, tap / columns.kernel);
      if (row < 0) continue;
      const int64_t first = (tap * rows.output + line) * columns.output;
      for (int64_t i = 0; i < columns.output; ++i) {
        const int64_t column = columns.Source(i, across);
        if (column >= 0) visit(first + i, row * columns.input + column);
      }
    }
  }
}

}  // namespace

absl::Status UnfoldCpu(CpuContext& context, const UnfoldArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  const int64_t length = patches.taps() * patches.count();
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelFor(args.out.size() / length, 2 * length, [&](int64_t channel) {
      const T* image = args.x.data<T>() + channel * patches.image_size();
      T* columns = args.out.data<T>() + channel * length;
      std::fill_n(columns, length, T{0});
      ForEachTap(patches, [&](int64_t element, int64_t pixel) { columns[element] = image[pixel]; });
    });
  });
  return absl::OkStatus();
}

absl::Status FoldCpu(CpuContext& context, const FoldArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  const int64_t length = patches.taps() * patches.count();
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelFor(args.x.size() / length, 2 * length, [&](int64_t channel) {
      const T* columns = args.x.data<T>() + channel * length;
      T* image = args.out.data<T>() + channel * patches.image_size();
      std::fill_n(image, patches.image_size(), T{0});
      ForEachTap(patches,
                 [&](int64_t element, int64_t pixel) { image[pixel] += columns[element]; });
    });
  });
  return absl::OkStatus();
}

absl::Status StackDepthTapsCpu(CpuContext& context, const StackDepthTapsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Window depth, DepthWindowOf(args));
  const int64_t height = args.x.dim(2);
  const int64_t row_size = args.x.dim(3) * args.x.dim(4);
  const int64_t taps = depth.kernel;
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelFor(args.x.dim(0) * depth.output * height, row_size * taps, [&](int64_t line) {
      const int64_t plane = line / height;
      T* out = args.out.data<T>() + line * row_size * taps;
      for (int64_t tap = 0; tap < taps; ++tap) {
        const int64_t source = depth.Source(plane % depth.output, tap, args.transposed);
        const int64_t first =
            ((plane / depth.output * depth.input + source) * height + line % height) * row_size;
        const T* x = args.x.data<T>();
        for (int64_t i = 0; i < row_size; ++i) out[i * taps + tap] = source < 0 ? 0 : x[first + i];
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
