#include <algorithm>
#include <cmath>
#include <limits>

#include "core/backends/cpu/detection/box.h"
#include "core/backends/cpu/detection/image_rows.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

struct PixelRange {
  int64_t begin;
  int64_t end;
};

// Cuts the pixels `from` to `to`, both included, into bins within [0, pixels).
template <class T>
void CutIntoBins(T from, T to, int64_t pixels, absl::Span<PixelRange> bins) {
  const T first = std::round(from);
  const T bin_length = std::max(std::round(to) - first + 1, T{1}) / static_cast<T>(bins.size());
  const auto pixel = [&](T offset) {
    return std::clamp<int64_t>(ConvertElement<int64_t>(first + offset), 0, pixels);
  };
  for (size_t i = 0; i < bins.size(); ++i) {
    bins[i] = {pixel(std::floor(static_cast<T>(i) * bin_length)),
               pixel(std::ceil(static_cast<T>(i + 1) * bin_length))};
  }
}

template <class T>
void FindLargest(const T* plane, int64_t width, PixelRange rows, PixelRange columns, T& largest,
                 int64_t& position) {
  const bool empty = rows.end <= rows.begin || columns.end <= columns.begin;
  largest = empty ? 0 : std::numeric_limits<T>::lowest();
  position = -1;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t i = row * width + columns.begin; i < row * width + columns.end; ++i) {
      if (plane[i] > largest) {
        largest = plane[i];
        position = i;
      }
    }
  }
}

// `bins` has room for those of both axes.
template <class T>
void PoolRegion(const RoiPoolArgs& args, int64_t image, int64_t index, PixelRange* bins) {
  const auto box = Box<T>::At(args.boxes.data<T>(), index);
  const auto scale = static_cast<T>(args.spatial_scale);
  const absl::Span<PixelRange> row_bins(bins, args.pooled_height);
  const absl::Span<PixelRange> column_bins(bins + args.pooled_height, args.pooled_width);
  CutIntoBins(box.top * scale, box.bottom * scale, args.x.dim(2), row_bins);
  CutIntoBins(box.left * scale, box.right * scale, args.x.dim(3), column_bins);

  const int64_t channels = args.x.dim(1);
  const int64_t pixels = args.x.dim(2) * args.x.dim(3);
  const int64_t first = index * channels * args.pooled_height * args.pooled_width;
  const T* plane = args.x.data<T>() + image * channels * pixels;
  T* out = args.out.data<T>() + first;
  int64_t* position = args.arg_max.data<int64_t>() + first;
  for (int64_t channel = 0; channel < channels; ++channel, plane += pixels) {
    for (const PixelRange rows : row_bins) {
      for (const PixelRange columns : column_bins) {
        FindLargest(plane, args.x.dim(3), rows, columns, *out++, *position++);
      }
    }
  }
}

}  // namespace

absl::Status RoiPoolCpu(CpuContext& context, const RoiPoolArgs& args) {
  const int64_t boxes = args.boxes.dim(0);
  SKIFF_ASSIGN_OR_RETURN(const ImageRows rows, ImageRows::From(context, args.boxes_num, boxes));
  SKIFF_ASSIGN_OR_RETURN(const auto bins, context.ScratchPerThread<PixelRange>(args.pooled_height +
                                                                               args.pooled_width));
  const auto pool =
      VisitAmong<float, double>(args.x.dtype(), []<class T>() { return &PoolRegion<T>; });
  context.ParallelRanges(boxes, 16 * args.out.size() / boxes,
                         [&](int64_t begin, int64_t end, int thread) {
                           for (int64_t box = begin; box < end; ++box) {
                             pool(args, rows.ImageOf(box), box, bins[thread]);
                           }
                         });
  return absl::OkStatus();
}

}  // namespace skiff
