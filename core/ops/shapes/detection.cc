#include "core/ops/shapes/detection.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/arithmetic.h"
#include "core/ops/shapes/expect.h"

namespace skiff {
namespace {

absl::Status ExpectBoxes(const TensorView& boxes, std::string_view what) {
  if (boxes.rank() >= 2 && boxes.dim(-1) == 4) return absl::OkStatus();
  return InvalidArgument(what, " has shape ", ToString(boxes.shape()), ", not [..., 4]");
}

// Outputs count and index boxes in int32.
absl::Status ExpectCountable(int64_t boxes) {
  if (boxes <= std::numeric_limits<int32_t>::max()) return absl::OkStatus();
  return InvalidArgument(boxes, " boxes are too many to count in int32");
}

int64_t ImageCount(const TensorView* counts) { return counts != nullptr ? counts->size() : 1; }

// Fails unless `boxes` is [batch, boxes, 4] and `scores` is [batch, classes, boxes].
absl::Status ExpectScoredBoxes(const TensorView& boxes, const TensorView& scores) {
  SKIFF_RETURN_IF_ERROR(ExpectShape(boxes, {scores.dim(0), scores.dim(2), 4}, "bboxes"));
  return ExpectCountable(scores.size());
}

absl::StatusOr<Shape> PooledRegions(const auto& args) {
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.boxes, "boxes"));
  if (ImageCount(args.boxes_num) != args.x.dim(0)) {
    return InvalidArgument("boxes_num has ", ImageCount(args.boxes_num),
                           " counts, but the batch is ", args.x.dim(0));
  }
  if (args.x.dim(2) == 0 || args.x.dim(3) == 0) return InvalidArgument("x has no pixels");
  return Shape{args.boxes.dim(0), args.x.dim(1), args.pooled_height, args.pooled_width};
}

absl::Status CheckProposals(const auto& args, int64_t image_facts) {
  Shape codes = args.scores.shape();
  codes[1] *= 4;
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.bbox_deltas, codes, "bbox_deltas"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.im_shape, {codes[0], image_facts}, "im_shape"));
  const int64_t numbers = codes[1] * codes[2] * codes[3];
  if (args.anchors.size() != numbers || args.variances.size() != numbers) {
    return InvalidArgument("anchors and variances have ", args.anchors.size(), " and ",
                           args.variances.size(), " elements, not ", numbers);
  }
  return ExpectCountable(args.scores.size());
}

}  // namespace

absl::Status YoloBoxShape(const YoloBoxArgs& args) {
  const int64_t batch = args.x.dim(0);
  const int64_t anchors = std::ssize(args.anchors) / 2;
  const int64_t channels = SaturatingProduct({anchors, args.class_num + (args.iou_aware ? 6 : 5)});
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.x, {batch, channels, args.x.dim(2), args.x.dim(3)}, "x"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.img_size, {batch, 2}, "img_size"));
  const int64_t boxes = anchors * args.x.dim(2) * args.x.dim(3);
  SKIFF_RETURN_IF_ERROR(SetShape(args.boxes, Shape{batch, boxes, 4}));
  return SetShape(args.scores, Shape{batch, boxes, args.class_num});
}

std::vector<float> PriorAspectRatios(const PriorBoxArgs& args) {
  std::vector<float> ratios = {1};
  for (const double given : args.aspect_ratios) {
    const auto ratio = static_cast<float>(given);
    const auto is_same = [&](float known) { return std::abs(ratio - known) < 1e-6F; };
    if (std::ranges::any_of(ratios, is_same)) continue;
    ratios.push_back(ratio);
    if (args.flip) ratios.push_back(1 / ratio);
  }
  return ratios;
}

absl::Status PriorBoxShape(const PriorBoxArgs& args) {
  const int64_t boxes =
      std::ssize(args.min_sizes) * std::ssize(PriorAspectRatios(args)) + std::ssize(args.max_sizes);
  const Shape shape = {args.input.dim(2), args.input.dim(3), boxes, 4};
  SKIFF_RETURN_IF_ERROR(SetShape(args.out, shape));
  return SetShape(args.var, shape);
}

absl::Status DensityPriorBoxShape(const DensityPriorBoxArgs& args) {
  int64_t places = 0;
  for (const int64_t density : args.densities) places += density * density;
  Shape shape = {args.input.dim(2), args.input.dim(3),
                 SaturatingProduct({places, std::ssize(args.fixed_ratios)}), 4};
  if (args.flatten_to_2d) shape = {SaturatingProduct({shape[0], shape[1], shape[2]}), 4};
  SKIFF_RETURN_IF_ERROR(SetShape(args.boxes, shape));
  return SetShape(args.variances_out, shape);
}

absl::Status AnchorGeneratorShape(const AnchorGeneratorArgs& args) {
  const int64_t anchors = std::ssize(args.aspect_ratios) * std::ssize(args.anchor_sizes);
  const Shape shape = {args.input.dim(2), args.input.dim(3), anchors, 4};
  SKIFF_RETURN_IF_ERROR(SetShape(args.anchors, shape));
  return SetShape(args.variances_out, shape);
}

absl::Status BoxCoderShape(const BoxCoderArgs& args) {
  const TensorView& target = args.target_box;
  const int64_t priors = args.prior_box.dim(0);
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.prior_box, "prior_box"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.prior_box_var, {priors, 4}, "prior_box_var"));
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(target, "target_box"));
  if (args.code_type == BoxCoding::kEncodeCenterSize) {
    SKIFF_RETURN_IF_ERROR(ExpectShape(target, {target.dim(0), 4}, "target_box"));
    return SetShape(args.output_box, Shape{target.dim(0), priors, 4});
  }
  Shape shape = {target.dim(0), target.dim(1), 4};
  shape[1 - args.axis] = priors;
  SKIFF_RETURN_IF_ERROR(ExpectShape(target, shape, "target_box"));
  return SetShape(args.output_box, shape);
}

absl::Status BoxClipShape(const BoxClipArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.input, "input"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.im_info, {ImageCount(args.boxes_num), 3}, "im_info"));
  return SetShape(args.output, args.input.shape());
}

absl::Status IouSimilarityShape(const IouSimilarityArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.x, "x"));
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.y, "y"));
  return SetShape(args.out, Shape{args.x.dim(0), args.y.dim(0)});
}

absl::Status MulticlassNms3Shape(const MulticlassNms3Args& args) {
  const TensorView& scores = args.scores;
  if (const int64_t size = args.bboxes.dim(2); size > 4 && size % 8 == 0) {
    return Unimplemented("bboxes holds polygons of ", size / 2,
                         " corners; only boxes are supported");
  }
  if (scores.rank() == 3) return ExpectScoredBoxes(args.bboxes, scores);
  if (scores.rank() != 2) return InvalidArgument("scores has rank ", scores.rank(), ", not 2 or 3");
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.bboxes, {scores.dim(0), scores.dim(1), 4}, "bboxes"));
  return ExpectCountable(scores.size());
}

absl::Status MatrixNmsShape(const MatrixNmsArgs& args) {
  return ExpectScoredBoxes(args.bboxes, args.scores);
}

absl::Status NmsShape(const NmsArgs& args) { return ExpectBoxes(args.x, "x"); }

absl::Status RoiAlignShape(const RoiAlignArgs& args) {
  return SetShape(args.out, PooledRegions(args));
}

absl::Status RoiPoolShape(const RoiPoolArgs& args) {
  SKIFF_RETURN_IF_ERROR(SetShape(args.out, PooledRegions(args)));
  return SetShape(args.arg_max, args.out.shape());
}

absl::Status GenerateProposalsShape(const GenerateProposalsArgs& args) {
  return CheckProposals(args, /*image_facts=*/2);
}

absl::Status GenerateProposalsV1Shape(const GenerateProposalsV1Args& args) {
  return CheckProposals(args, /*image_facts=*/3);
}

absl::Status DistributeFpnProposalsShape(const DistributeFpnProposalsArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectBoxes(args.fpn_rois, "fpn_rois"));
  const int64_t levels = args.max_level - args.min_level + 1;
  const int64_t lists = std::ssize(args.multi_fpn_rois);
  const int64_t counts = std::ssize(args.multi_level_rois_num);
  // Old models do not ask for the counts.
  if (lists != levels || (counts != levels && counts != 0)) {
    return InvalidArgument("there are outputs for ", lists, " lists of regions and ", counts,
                           " of counts, not ", levels);
  }
  return ExpectCountable(args.fpn_rois.dim(0));
}

absl::Status SuppressByClassShape(const SuppressByClassArgs& args) {
  return ExpectShape(args.boxes, {args.scores.dim(0), args.scores.dim(2), 4}, "boxes");
}

}  // namespace skiff
