#include <algorithm>
#include <cmath>

#include "core/backends/cpu/detection/box.h"
#include "core/backends/cpu/elementwise/row.h"
#include "core/device/cpu_context.h"
#include "generated/args/activation.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// The channels of one anchor.
enum Channel { kX, kY, kWidth, kHeight, kConfidence, kFirstClass };

// Decodes the cells of one anchor in one image.
template <class T>
class AnchorPlane {
 public:
  // `plane` counts anchors through the batch.
  AnchorPlane(const YoloBoxArgs& args, int64_t plane)
      : args_(args),
        cells_(args.x.dim(2) * args.x.dim(3)),
        boxes_(args.boxes.data<T>() + plane * cells_ * 4),
        scores_(args.scores.data<T>() + plane * cells_ * args.class_num) {
    const int64_t anchors = std::ssize(args.anchors) / 2;
    const int64_t image = plane / anchors;
    const int64_t anchor = plane % anchors;
    const T* channels = args.x.data<T>() + image * args.x.dim(1) * cells_;
    const int64_t first = (args.iou_aware ? anchors : 0) + anchor * (kFirstClass + args.class_num);
    logits_ = channels + first * cells_;
    iou_logits_ = channels + anchor * cells_;
    image_height_ = static_cast<T>(args.img_size.data<int32_t>()[2 * image]);
    image_width_ = static_cast<T>(args.img_size.data<int32_t>()[2 * image + 1]);
    anchor_width_ = static_cast<T>(args.anchors[2 * anchor]);
    anchor_height_ = static_cast<T>(args.anchors[2 * anchor + 1]);
  }

  // `confidence` has room for two numbers for each cell.
  void Decode(T* confidence) const {
    FindConfidence(confidence, confidence + cells_);
    std::fill_n(boxes_, cells_ * 4, T{0});
    std::fill_n(scores_, cells_ * args_.class_num, T{0});
    for (int64_t cell = 0; cell < cells_; ++cell) {
      if (confidence[cell] < static_cast<T>(args_.conf_thresh)) continue;
      BoxAt(cell).Store(boxes_, cell);
      WriteScores(cell, confidence[cell]);
    }
  }

 private:
  T logit(int64_t channel, int64_t cell) const { return logits_[channel * cells_ + cell]; }
  void Sigmoid(const void* logits, T* out, int64_t count) const {
    sigmoid_(&logits, out, count, nullptr);
  }

  void FindConfidence(T* confidence, T* iou) const {
    Sigmoid(logits_ + kConfidence * cells_, confidence, cells_);
    if (!args_.iou_aware) return;
    Sigmoid(iou_logits_, iou, cells_);
    const auto weight = static_cast<T>(args_.iou_aware_factor);
    for (int64_t cell = 0; cell < cells_; ++cell) {
      confidence[cell] = std::pow(confidence[cell], 1 - weight) * std::pow(iou[cell], weight);
    }
  }

  Box<T> BoxAt(int64_t cell) const {
    const int64_t row = cell / args_.x.dim(3);
    const int64_t column = cell % args_.x.dim(3);
    const auto rows = static_cast<T>(args_.x.dim(2));
    const auto columns = static_cast<T>(args_.x.dim(3));
    const auto reach = static_cast<T>(args_.scale_x_y);
    const auto cell_size = static_cast<T>(args_.downsample_ratio);
    const auto center = [&](int64_t index, Channel channel) {
      return static_cast<T>(index) + reach / (1 + std::exp(-logit(channel, cell))) -
             (reach - 1) / 2;
    };
    const auto box = Box<T>::Around(
        center(column, kX) * image_width_ / columns, center(row, kY) * image_height_ / rows,
        std::exp(logit(kWidth, cell)) * anchor_width_ * image_width_ / (cell_size * columns),
        std::exp(logit(kHeight, cell)) * anchor_height_ * image_height_ / (cell_size * rows));
    return args_.clip_bbox ? Box<T>{0, 0, image_width_ - 1, image_height_ - 1}.Intersection(box)
                           : box;
  }

  void WriteScores(int64_t cell, T confidence) const {
    const int64_t classes = args_.class_num;
    T* scores = scores_ + cell * classes;
    for (int64_t i = 0; i < classes; ++i) scores[i] = logit(kFirstClass + i, cell);
    Sigmoid(scores, scores, classes);
    for (int64_t i = 0; i < classes; ++i) scores[i] *= confidence;
  }

  const YoloBoxArgs& args_;
  const Row sigmoid_ = FindRow(kSigmoidOp, DataTypeOf<T>());
  const int64_t cells_;
  T* const boxes_;
  T* const scores_;
  const T* logits_;
  const T* iou_logits_;
  T image_width_;
  T image_height_;
  T anchor_width_;
  T anchor_height_;
};

template <class T>
absl::Status YoloBox(CpuContext& context, const YoloBoxArgs& args) {
  const int64_t planes = args.x.dim(0) * std::ssize(args.anchors) / 2;
  const int64_t cells = args.x.dim(2) * args.x.dim(3);
  SKIFF_ASSIGN_OR_RETURN(const PerThread<T> confidence, context.ScratchPerThread<T>(2 * cells));
  context.ParallelRanges(planes, cells * (16 + args.class_num),
                         [&](int64_t begin, int64_t end, int thread) {
                           for (int64_t plane = begin; plane < end; ++plane) {
                             AnchorPlane<T>(args, plane).Decode(confidence[thread]);
                           }
                         });
  return absl::OkStatus();
}

}  // namespace

absl::Status YoloBoxCpu(CpuContext& context, const YoloBoxArgs& args) {
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T>() { return YoloBox<T>(context, args); });
}

}  // namespace skiff
