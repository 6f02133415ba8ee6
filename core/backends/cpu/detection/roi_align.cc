#include <algorithm>
#include <cmath>

#include "core/backends/cpu/detection/box.h"
#include "core/backends/cpu/detection/image_rows.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// The most samples along one side of a bin. Only a region far larger than any image needs more.
constexpr int64_t kMostSamples = 1 << 16;

// A sample's two neighbouring pixels along one axis.
template <class T>
struct Tap {
  int64_t low;
  int64_t high;
  T high_weight;
};

// One axis of a region, in the coordinates of the feature map.
template <class T>
class BinnedAxis {
 public:
  BinnedAxis(const RoiAlignArgs& args, T from, T to, int64_t bins, int64_t pixels)
      : bins_(bins), pixels_(pixels) {
    const auto scale = static_cast<T>(args.spatial_scale);
    const T shift = args.aligned ? T{0.5} : 0;
    start_ = from * scale - shift;
    const T length = (to * scale - shift) - start_;
    bin_length_ = (args.aligned ? length : std::max(length, T{1})) / static_cast<T>(bins);
    samples_ = args.sampling_ratio > 0
                   ? args.sampling_ratio
                   : std::max<int64_t>(ConvertElement<int64_t>(std::ceil(bin_length_)), 0);
  }

  int64_t bins() const { return bins_; }
  // How many samples each bin has along the axis.
  int64_t samples() const { return samples_; }

  // Lists each bin's taps, which go in `memory`. Samples outside the map are zeros, and have none.
  void FindTaps(Tap<T>* memory, absl::Span<const Tap<T>>* of_bin) const {
    for (int64_t bin = 0; bin < bins_; ++bin) {
      size_t count = 0;
      for (int64_t i = 0; i < samples_; ++i) {
        const T within = (static_cast<T>(i) + T{0.5}) / static_cast<T>(samples_);
        const T position = start_ + bin_length_ * (static_cast<T>(bin) + within);
        if (position >= -1 && position <= static_cast<T>(pixels_)) {
          memory[count++] = TapAt(std::max(position, T{0}));
        }
      }
      of_bin[bin] = {memory, count};
      memory += count;
    }
  }

 private:
  Tap<T> TapAt(T position) const {
    const auto low = static_cast<int64_t>(position);
    if (low >= pixels_ - 1) return {pixels_ - 1, pixels_ - 1, 0};
    return {low, low + 1, position - static_cast<T>(low)};
  }

  int64_t bins_;
  int64_t pixels_;
  T start_;
  T bin_length_;
  int64_t samples_;
};

template <class T>
class RoiAlign {
 public:
  RoiAlign(const RoiAlignArgs& args, const ImageRows& rows) : args_(args), rows_(rows) {}

  absl::Status Run(CpuContext& context) const {
    const int64_t boxes = args_.boxes.dim(0);
    const int64_t bins = args_.pooled_height + args_.pooled_width;
    SKIFF_ASSIGN_OR_RETURN(const int64_t samples, MostSamples());
    SKIFF_ASSIGN_OR_RETURN(const auto taps,
                           context.ScratchPerThread<Tap<T>>(SaturatingProduct({bins, samples})));
    SKIFF_ASSIGN_OR_RETURN(const auto lists, context.ScratchPerThread<Taps>(bins));
    context.ParallelRanges(boxes, 32 * args_.out.size() / boxes,
                           [&](int64_t begin, int64_t end, int thread) {
                             for (int64_t box = begin; box < end; ++box) {
                               Pool(box, taps[thread], lists[thread]);
                             }
                           });
    return absl::OkStatus();
  }

 private:
  using Taps = absl::Span<const Tap<T>>;

  BinnedAxis<T> Down(int64_t index) const {
    const auto box = Box<T>::At(args_.boxes.data<T>(), index);
    return {args_, box.top, box.bottom, args_.pooled_height, args_.x.dim(2)};
  }
  BinnedAxis<T> Across(int64_t index) const {
    const auto box = Box<T>::At(args_.boxes.data<T>(), index);
    return {args_, box.left, box.right, args_.pooled_width, args_.x.dim(3)};
  }

  absl::StatusOr<int64_t> MostSamples() const {
    int64_t most = 0;
    for (int64_t box = 0; box < args_.boxes.dim(0); ++box) {
      most = std::max({most, Down(box).samples(), Across(box).samples()});
      if (most > kMostSamples) {
        return InvalidArgument("box ", box, " needs ", most, " samples along a bin; the limit is ",
                               kMostSamples);
      }
    }
    return most;
  }

  void Pool(int64_t box, Tap<T>* taps, Taps* lists) const {
    const BinnedAxis<T> down = Down(box);
    const BinnedAxis<T> across = Across(box);
    const absl::Span<Taps> row_bins(lists, down.bins());
    const absl::Span<Taps> column_bins(lists + down.bins(), across.bins());
    down.FindTaps(taps, row_bins.data());
    across.FindTaps(taps + down.bins() * down.samples(), column_bins.data());

    const T share = 1 / static_cast<T>(std::max<int64_t>(down.samples() * across.samples(), 1));
    const int64_t channels = args_.x.dim(1);
    const int64_t pixels = args_.x.dim(2) * args_.x.dim(3);
    const T* plane = args_.x.data<T>() + rows_.ImageOf(box) * channels * pixels;
    T* out = args_.out.data<T>() + box * channels * down.bins() * across.bins();
    for (int64_t channel = 0; channel < channels; ++channel, plane += pixels) {
      for (const Taps rows : row_bins) {
        for (const Taps columns : column_bins) *out++ = share * SumOfSamples(plane, rows, columns);
      }
    }
  }

  T SumOfSamples(const T* plane, Taps rows, Taps columns) const {
    const auto mix = [](T low, T high, T weight) { return (1 - weight) * low + weight * high; };
    const int64_t width = args_.x.dim(3);
    T sum = 0;
    for (const Tap<T>& y : rows) {
      const T* above = plane + y.low * width;
      const T* below = plane + y.high * width;
      for (const Tap<T>& x : columns) {
        sum += mix(mix(above[x.low], above[x.high], x.high_weight),
                   mix(below[x.low], below[x.high], x.high_weight), y.high_weight);
      }
    }
    return sum;
  }

  const RoiAlignArgs& args_;
  const ImageRows& rows_;
};

}  // namespace

absl::Status RoiAlignCpu(CpuContext& context, const RoiAlignArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ImageRows rows,
                         ImageRows::From(context, args.boxes_num, args.boxes.dim(0)));
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T>() { return RoiAlign<T>(args, rows).Run(context); });
}

}  // namespace skiff
