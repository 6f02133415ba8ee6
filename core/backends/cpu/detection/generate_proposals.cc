#include <algorithm>
#include <cmath>

#include "core/backends/cpu/detection/candidates.h"
#include "core/device/cpu_context.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// A candidate's `box` is the position of its anchor: by cell, and then by kind.
template <class T>
class ProposalRun {
 public:
  explicit ProposalRun(const GenerateProposalsArgs& args)
      : args_(args),
        images_(args.scores.dim(0)),
        kinds_(args.scores.dim(1)),
        cells_(args.scores.dim(2) * args.scores.dim(3)),
        anchors_(kinds_ * cells_),
        pixel_(static_cast<T>(args.pixel_offset)) {}

  absl::Status Run(CpuContext& context) {
    SKIFF_ASSIGN_OR_RETURN(candidates_, context.Scratch<Candidate<T>>(args_.scores.size()));
    SKIFF_ASSIGN_OR_RETURN(boxes_, context.Scratch<T>(args_.bbox_deltas.size()));
    SKIFF_ASSIGN_OR_RETURN(proposals_, context.Scratch<Candidates<T>>(images_));
    context.ParallelFor(images_, 64 * anchors_,
                        [&](int64_t image) { proposals_[image] = Propose(image); });
    return Write(context);
  }

 private:
  static int64_t LimitOf(int64_t top_n) { return top_n > 0 ? top_n : -1; }

  // The image's moved anchors. Only those of its best candidates are set.
  T* boxes(int64_t image) const { return boxes_ + 4 * image * anchors_; }

  // A third number in `shape` is the factor by which the image was resized.
  T LeastSide(const T* shape) const {
    const auto side = static_cast<T>(std::max(args_.min_size, 1.0));
    return args_.im_shape.dim(1) == 2 ? side : (side - 1) * shape[2] + 1;
  }

  Candidates<T> Propose(int64_t image) const {
    Candidates<T> ranked = Best(Scored(image), LimitOf(args_.pre_nms_top_n));
    const T* shape = args_.im_shape.data<T>() + args_.im_shape.dim(1) * image;
    const T least = LeastSide(shape);
    size_t kept = 0;
    for (const Candidate<T>& candidate : ranked) {
      const Box<T> box = Moved(image, candidate.box).Clipped(shape[1] - pixel_, shape[0] - pixel_);
      box.Store(boxes(image), candidate.box);
      if (box.width(pixel_) >= least && box.height(pixel_) >= least) ranked[kept++] = candidate;
    }
    if (args_.nms_thresh <= 0) return ranked.first(kept);
    const Suppression<T> suppression = {.threshold = static_cast<T>(args_.nms_thresh),
                                        .eta = static_cast<T>(args_.eta),
                                        .pixel = pixel_,
                                        .limit = LimitOf(args_.post_nms_top_n)};
    return suppression.Survivors(ranked.first(kept), boxes(image));
  }

  Candidates<T> Scored(int64_t image) const {
    const T* scores = args_.scores.data<T>() + image * anchors_;
    Candidate<T>* candidates = candidates_ + image * anchors_;
    size_t count = 0;
    for (int32_t anchor = 0; anchor < anchors_; ++anchor) {
      const T score = scores[anchor % kinds_ * cells_ + anchor / kinds_];
      if (!std::isnan(score)) candidates[count++] = {score, 0, anchor};
    }
    return {candidates, count};
  }

  Box<T> Moved(int64_t image, int64_t anchor) const {
    const T* deltas = args_.bbox_deltas.data<T>() +
                      (image * kinds_ + anchor % kinds_) * 4 * cells_ + anchor / kinds_;
    const T* units = args_.variances.data<T>() + 4 * anchor;
    const auto part = [&](int i) { return units[i] * deltas[i * cells_]; };
    // Faster R-CNN lets an anchor of 16 pixels grow to 1000.
    const auto most_growth = static_cast<T>(std::log(1000.0 / 16));
    const BoxCode<T> code = {part(0), part(1), std::min(part(2), most_growth),
                             std::min(part(3), most_growth)};
    return Decode(code, Box<T>::At(args_.anchors.data<T>(), anchor), pixel_);
  }

  absl::Status Write(CpuContext& context) const {
    SKIFF_RETURN_IF_ERROR(context.Allocate(args_.rpn_rois_num, {images_}));
    auto* counts = args_.rpn_rois_num.data<int32_t>();
    int64_t total = 0;
    for (int64_t image = 0; image < images_; ++image) {
      counts[image] = std::max(static_cast<int32_t>(proposals_[image].size()), 1);
      total += counts[image];
    }
    SKIFF_RETURN_IF_ERROR(context.Allocate(args_.rpn_rois, {total, 4}));
    SKIFF_RETURN_IF_ERROR(context.Allocate(args_.rpn_roi_probs, {total, 1}));
    int64_t row = 0;
    const auto append = [&](const Box<T>& box, T score) {
      box.Store(args_.rpn_rois.data<T>(), row);
      args_.rpn_roi_probs.data<T>()[row++] = score;
    };
    for (int64_t image = 0; image < images_; ++image) {
      if (proposals_[image].empty()) append({}, 0);
      for (const Candidate<T>& proposal : proposals_[image]) {
        append(Box<T>::At(boxes(image), proposal.box), proposal.score);
      }
    }
    return absl::OkStatus();
  }

  const GenerateProposalsArgs& args_;
  const int64_t images_;
  const int64_t kinds_;
  const int64_t cells_;
  const int64_t anchors_;
  const T pixel_;
  Candidate<T>* candidates_ = nullptr;
  T* boxes_ = nullptr;
  Candidates<T>* proposals_ = nullptr;
};

}  // namespace

absl::Status GenerateProposalsCpu(CpuContext& context, const GenerateProposalsArgs& args) {
  return VisitAmong<float, double>(args.scores.dtype(),
                                   [&]<class T>() { return ProposalRun<T>(args).Run(context); });
}

absl::Status GenerateProposalsV1Cpu(CpuContext& context, const GenerateProposalsV1Args& args) {
  return GenerateProposalsCpu(
      context, {args.scores, args.bbox_deltas, args.im_shape, args.anchors, args.variances,
                args.pre_nms_top_n, args.post_nms_top_n, args.nms_thresh, args.min_size, args.eta,
                /*pixel_offset=*/true, args.rpn_rois, args.rpn_roi_probs, args.rpn_rois_num});
}

}  // namespace skiff
