#include <algorithm>
#include <cmath>

#include "core/backends/cpu/detection/box.h"
#include "core/backends/cpu/detection/image_rows.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// The level of the pyramid that a box goes to, counted from `min_level`.
template <class T>
int64_t LevelOf(const DistributeFpnProposalsArgs& args, const Box<T>& box) {
  const T size = std::sqrt(box.area(static_cast<T>(args.pixel_offset)));
  const T octaves = std::log2(size / static_cast<T>(args.refer_scale) + static_cast<T>(1e-6));
  const auto level =
      ConvertElement<int64_t>(std::floor(octaves + static_cast<T>(args.refer_level)));
  return std::clamp(level, args.min_level, args.max_level) - args.min_level;
}

template <class T>
absl::Status WriteRegions(CpuContext& context, const DistributeFpnProposalsArgs& args,
                          absl::Span<int64_t> levels) {
  const T* boxes = args.fpn_rois.data<T>();
  const int64_t count = std::ssize(levels);
  for (int64_t i = 0; i < count; ++i) levels[i] = LevelOf(args, Box<T>::At(boxes, i));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.restore_index, {count, 1}));
  int32_t placed = 0;
  for (int64_t level = 0; level < std::ssize(args.multi_fpn_rois); ++level) {
    MutableTensorView& out = args.multi_fpn_rois[level];
    SKIFF_RETURN_IF_ERROR(context.Allocate(out, {std::ranges::count(levels, level), 4}));
    for (int64_t i = 0, row = 0; i < count; ++i) {
      if (levels[i] != level) continue;
      Box<T>::At(boxes, i).Store(out.data<T>(), row++);
      args.restore_index.data<int32_t>()[i] = placed++;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status DistributeFpnProposalsCpu(CpuContext& context,
                                       const DistributeFpnProposalsArgs& args) {
  const int64_t count = args.fpn_rois.dim(0);
  SKIFF_ASSIGN_OR_RETURN(const ImageRows rows, ImageRows::From(context, args.rois_num, count));
  SKIFF_ASSIGN_OR_RETURN(int64_t* levels, context.Scratch<int64_t>(count));
  const auto write_regions =
      VisitAmong<float, double>(args.fpn_rois.dtype(), []<class T>() { return &WriteRegions<T>; });
  SKIFF_RETURN_IF_ERROR(write_regions(context, args, absl::MakeSpan(levels, count)));
  for (int64_t level = 0; level < std::ssize(args.multi_level_rois_num); ++level) {
    MutableTensorView& counts = args.multi_level_rois_num[level];
    SKIFF_RETURN_IF_ERROR(context.Allocate(counts, {rows.images()}));
    for (int64_t image = 0; image < rows.images(); ++image) {
      counts.data<int32_t>()[image] = static_cast<int32_t>(
          std::count(levels + rows.begin(image), levels + rows.end(image), level));
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
