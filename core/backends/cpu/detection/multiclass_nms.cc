// Suppression for each class of each image: greedy, or by lowering scores.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/functional/function_ref.h"
#include "core/backends/cpu/detection/candidates.h"
#include "core/backends/cpu/detection/image_rows.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// The candidates of every image and class. Each list starts in a slice of memory with room for all
// its boxes, and then only shrinks.
template <class T>
class Detections {
 public:
  // Given a class's best candidates by falling score, returns those to keep, at the same address.
  using Thinning = absl::FunctionRef<Candidates<T>(Candidates<T> ranked, int thread)>;

  // `rows` is for scores of rank 2, and null for those of rank 3.
  Detections(CpuContext& context, const TensorView& boxes, const TensorView& scores,
             const ImageRows* rows)
      : context_(context),
        boxes_(boxes.data<T>()),
        scores_(scores),
        rows_(rows),
        images_(rows != nullptr ? rows->images() : scores.dim(0)),
        classes_(scores.empty() ? 0 : scores.dim(1)) {}

  // Ranks and thins each class, and then leaves each image its best by falling score.
  absl::Status Select(const auto& args, Thinning thin) {
    SKIFF_ASSIGN_OR_RETURN(memory_, context_.Scratch<Candidate<T>>(scores_.size()));
    SKIFF_ASSIGN_OR_RETURN(of_class_,
                           context_.Scratch<Candidates<T>>(SaturatingProduct({images_, classes_})));
    SKIFF_ASSIGN_OR_RETURN(of_image_, context_.Scratch<Candidates<T>>(images_));
    const int64_t lists = images_ * classes_;
    const int64_t cost = 16 * scores_.size() / std::max<int64_t>(lists, 1);
    context_.ParallelRanges(lists, cost, [&](int64_t begin, int64_t end, int thread) {
      for (int64_t list = begin; list < end; ++list) {
        const int64_t label = list % classes_;
        Candidates<T> found;
        if (label != args.background_label) {
          found = Above(list / classes_, label, static_cast<T>(args.score_threshold));
        }
        of_class_[list] = thin(Best(found, args.nms_top_k), thread);
      }
    });
    for (int64_t image = 0; image < images_; ++image) {
      of_image_[image] = Best(Merged(image), args.keep_top_k);
      total_ += std::ssize(of_image_[image]);
    }
    return absl::OkStatus();
  }

  // Within a class, scores of rank 2 go back to the order of their boxes.
  void GroupByClass() const {
    const auto place = [&](const Candidate<T>& candidate) {
      return std::tuple(candidate.label, rows_ != nullptr ? 0 : -candidate.score, candidate.box);
    };
    for (int64_t image = 0; image < images_; ++image) {
      std::ranges::sort(of_image_[image], {}, place);
    }
  }

  bool empty() const { return total_ == 0; }

  absl::Status Write(MutableTensorView& out, MutableTensorView& index,
                     MutableTensorView& counts) const {
    SKIFF_RETURN_IF_ERROR(context_.Allocate(out, {total_, 6}));
    SKIFF_RETURN_IF_ERROR(context_.Allocate(index, {total_, 1}));
    SKIFF_RETURN_IF_ERROR(context_.Allocate(counts, {images_}));
    T* row = out.data<T>();
    auto* position = index.data<int32_t>();
    for (int64_t image = 0; image < images_; ++image) {
      counts.data<int32_t>()[image] = static_cast<int32_t>(of_image_[image].size());
      for (const Candidate<T>& detection : of_image_[image]) {
        *row++ = static_cast<T>(detection.label);
        *row++ = detection.score;
        row = std::copy_n(boxes_ + int64_t{4} * detection.box, 4, row);
        *position++ = detection.box;
      }
    }
    return absl::OkStatus();
  }

 private:
  // How many boxes the images before this one have.
  int64_t BoxesBefore(int64_t image) const {
    return rows_ != nullptr ? rows_->begin(image) : image * scores_.dim(2);
  }

  Candidates<T> Above(int64_t image, int64_t label, T threshold) const {
    const int64_t first = BoxesBefore(image);
    const int64_t count = BoxesBefore(image + 1) - first;
    const int64_t slice = first * classes_ + label * count;
    const int64_t stride = rows_ != nullptr ? classes_ : 1;
    const int64_t first_box = rows_ != nullptr ? first * classes_ + label : first;
    const int64_t first_score = rows_ != nullptr ? first_box : slice;
    const T* scores = scores_.data<T>();
    size_t found = 0;
    for (int64_t step = 0; step < count * stride; step += stride) {
      if (const T score = scores[first_score + step]; score > threshold) {
        memory_[slice + found++] = {score, static_cast<int32_t>(label),
                                    static_cast<int32_t>(first_box + step)};
      }
    }
    return {memory_ + slice, found};
  }

  // Moves an image's lists together.
  Candidates<T> Merged(int64_t image) const {
    Candidate<T>* merged = memory_ + BoxesBefore(image) * classes_;
    size_t count = 0;
    for (int64_t label = 0; label < classes_; ++label) {
      for (const Candidate<T>& candidate : of_class_[image * classes_ + label]) {
        merged[count++] = candidate;
      }
    }
    return {merged, count};
  }

  CpuContext& context_;
  const T* const boxes_;
  const TensorView& scores_;
  const ImageRows* const rows_;
  const int64_t images_;
  const int64_t classes_;
  Candidate<T>* memory_ = nullptr;
  Candidates<T>* of_class_ = nullptr;
  Candidates<T>* of_image_ = nullptr;
  int64_t total_ = 0;
};

template <class T>
absl::Status WriteEmptyMark(CpuContext& context, const MulticlassNms3Args& args) {
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, {1, 1}));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.index, {0, 1}));
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.nms_rois_num, {1}));
  *args.out.data<T>() = -1;
  *args.nms_rois_num.data<int32_t>() = 1;
  return absl::OkStatus();
}

template <class T>
absl::Status GreedyNms(CpuContext& context, const MulticlassNms3Args& args, const ImageRows* rows) {
  // An image cannot keep more of one class than it keeps in all.
  const Suppression<T> suppression = {.threshold = static_cast<T>(args.nms_threshold),
                                      .eta = static_cast<T>(args.nms_eta),
                                      .pixel = static_cast<T>(!args.normalized),
                                      .limit = args.keep_top_k};
  Detections<T> detections(context, args.bboxes, args.scores, rows);
  SKIFF_RETURN_IF_ERROR(detections.Select(args, [&](Candidates<T> ranked, int /*thread*/) {
    return suppression.Survivors(ranked, args.bboxes.data<T>());
  }));
  if (detections.empty() && args.mark_empty) return WriteEmptyMark<T>(context, args);
  detections.GroupByClass();
  return detections.Write(args.out, args.index, args.nms_rois_num);
}

// Each better box lowers a score by their overlap, but less so if it is itself overlapped.
// `overlapped` has room for each candidate's highest IoU with a better one.
template <class T>
Candidates<T> LowerScores(const MatrixNmsArgs& args, Candidates<T> ranked, T* overlapped) {
  const T* boxes = args.bboxes.data<T>();
  const auto pixel = static_cast<T>(!args.normalized);
  const auto sigma = static_cast<T>(args.gaussian_sigma);
  for (size_t i = 0; i < ranked.size(); ++i) {
    const auto box = Box<T>::At(boxes, ranked[i].box);
    T decay = 1;
    overlapped[i] = 0;
    for (size_t j = 0; j < i; ++j) {
      const T iou = Iou(box, Box<T>::At(boxes, ranked[j].box), pixel);
      overlapped[i] = std::max(overlapped[i], iou);
      decay = std::min(decay, args.use_gaussian
                                  ? std::exp((overlapped[j] * overlapped[j] - iou * iou) * sigma)
                                  : (1 - iou) / (1 - overlapped[j]));
    }
    ranked[i].score *= decay;
  }
  size_t kept = 0;
  for (const Candidate<T>& candidate : ranked) {
    if (candidate.score > static_cast<T>(args.post_threshold)) ranked[kept++] = candidate;
  }
  return ranked.first(kept);
}

template <class T>
absl::Status MatrixNms(CpuContext& context, const MatrixNmsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PerThread<T> overlapped,
                         context.ScratchPerThread<T>(args.scores.dim(2)));
  Detections<T> detections(context, args.bboxes, args.scores, nullptr);
  SKIFF_RETURN_IF_ERROR(detections.Select(args, [&](Candidates<T> ranked, int thread) {
    return LowerScores(args, ranked, overlapped[thread]);
  }));
  return detections.Write(args.out, args.index, args.rois_num);
}

}  // namespace

absl::Status MulticlassNms3Cpu(CpuContext& context, const MulticlassNms3Args& args) {
  return VisitAmong<float, double>(args.scores.dtype(), [&]<class T>() -> absl::Status {
    if (args.scores.rank() == 3) return GreedyNms<T>(context, args, nullptr);
    SKIFF_ASSIGN_OR_RETURN(const ImageRows rows,
                           ImageRows::From(context, args.rois_num, args.scores.dim(0)));
    return GreedyNms<T>(context, args, &rows);
  });
}

absl::Status MatrixNmsCpu(CpuContext& context, const MatrixNmsArgs& args) {
  return VisitAmong<float, double>(args.scores.dtype(),
                                   [&]<class T>() { return MatrixNms<T>(context, args); });
}

}  // namespace skiff
