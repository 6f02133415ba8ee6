#include "core/backends/cuda/launch.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {

absl::Status YoloBoxCuda(CudaContext& context, const YoloBoxArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t* anchor_sizes,
                         context.Table(Ints(args.anchors.begin(), args.anchors.end())));
  Launch(context, args.boxes.size() + args.scores.size(),
         cuda::YoloBox{.x = args.x.data<float>(),
                       .channels = args.x.dim(1),
                       .anchors = std::ssize(args.anchors) / 2,
                       .rows = args.x.dim(2),
                       .columns = args.x.dim(3),
                       .fields = cuda::YoloBox::kSides + args.class_num,
                       .image_sizes = args.img_size.data<int32_t>(),
                       .anchor_sizes = anchor_sizes,
                       .least_confidence = static_cast<float>(args.conf_thresh),
                       .cell_size = static_cast<float>(args.downsample_ratio),
                       .reach = static_cast<float>(args.scale_x_y),
                       .clips = args.clip_bbox,
                       .iou_aware = args.iou_aware,
                       .iou_weight = static_cast<float>(args.iou_aware_factor),
                       .boxes = args.boxes.data<float>(),
                       .scores = args.scores.data<float>()});
  return absl::OkStatus();
}

}  // namespace skiff
