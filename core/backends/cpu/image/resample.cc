// ONNX's resizing, which goes through the whole tensor once for each axis that changes.
#include "core/ops/shapes/resample.h"

#include <algorithm>
#include <cmath>

#include "core/backends/cpu/movement/copy_view.h"
#include "core/device/cpu_context.h"

namespace skiff {
namespace {

using Axis = Resampling::Axis;
using Filter = Resampling::Filter;

struct Tap {
  // kOutside in the first tap of a result that lies outside the input.
  int64_t index;
  double weight;
};
constexpr int64_t kOutside = -1;

// Gives each index of the result along one axis its taps.
class TapMaker {
 public:
  TapMaker(const ResampleArgs& args, const Resampling& plan, const Axis& axis)
      : args_(args),
        plan_(plan),
        axis_(axis),
        sharpness_(args.antialias ? std::min(axis.grown / axis.original, 1.0) : 1),
        reach_(
            static_cast<int64_t>(std::ceil((plan.filter == Filter::kCubic ? 2 : 1) / sharpness_))) {
  }

  int64_t count() const { return plan_.filter == Filter::kNearest ? 1 : 2 * reach_; }

  void Make(int64_t i, Tap* taps) const {
    const double source = plan_.Source(axis_, i);
    if (plan_.coordinates == Resampling::Coordinates::kCrop &&
        !(source >= 0 && source <= static_cast<double>(axis_.from - 1))) {
      taps[0].index = kOutside;
      return;
    }
    if (plan_.filter == Filter::kNearest) {
      taps[0] = {Limited(Rounded(source)), 1};
      return;
    }
    double total = 0;
    double pixel = std::floor(source) - static_cast<double>(reach_);
    for (Tap& tap : absl::MakeSpan(taps, count())) {
      tap.index = Limited(pixel += 1);
      const bool is_left_out = args_.exclude_outside && static_cast<double>(tap.index) != pixel;
      total += tap.weight = is_left_out ? 0 : Weight(std::abs(pixel - source) * sharpness_);
    }
    for (Tap& tap : absl::MakeSpan(taps, count())) tap.weight /= total;
  }

 private:
  int64_t Limited(double pixel) const {
    return std::clamp<int64_t>(Scalar(pixel).integer(), 0, axis_.from - 1);
  }

  double Rounded(double source) const {
    using enum Resampling::Rounding;
    // A float32 scale such as 1/3 leaves a coordinate just beside the pixel or the tie that is
    // meant.
    const double exact = axis_.original == 1 ? static_cast<float>(source) : source;
    if (plan_.rounding == kTiesDown) return std::ceil(exact - 0.5);
    if (plan_.rounding == kTiesUp) return std::floor(exact + 0.5);
    const bool goes_up =
        plan_.rounding == kUp || (plan_.rounding == kSimple && axis_.grown < axis_.original);
    return goes_up ? std::ceil(exact) : std::floor(exact);
  }

  double Weight(double distance) const {
    if (plan_.filter == Filter::kLinear) return std::max(1 - distance, 0.0);
    const double a = args_.cubic_coeff_a;
    if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
    return distance < 2 ? (((distance - 5) * distance + 8) * distance - 4) * a : 0;
  }

  const ResampleArgs& args_;
  const Resampling& plan_;
  const Axis& axis_;
  // Below one, the filter is widened to keep a shrinking axis from aliasing.
  double sharpness_;
  // How many taps lie on either side of a coordinate.
  int64_t reach_;
};

// One result along the axis, for all `inner` elements behind it.
template <class T>
void Blend(const T* __restrict x, absl::Span<const Tap> taps, int64_t inner, T* __restrict out) {
  for (const Tap& tap : taps) {
    const T* from = x + tap.index * inner;
    const auto weight = static_cast<T>(tap.weight);
    if (&tap == taps.data()) {
      for (int64_t i = 0; i < inner; ++i) out[i] = from[i] * weight;
    } else if (weight != 0) {
      for (int64_t i = 0; i < inner; ++i) out[i] += from[i] * weight;
    }
  }
}

template <class T>
absl::Status ResampleAxis(CpuContext& context, const TapMaker& maker, const AxisSplit& split,
                          int64_t size, T outside, const T* x, T* out) {
  const int64_t count = maker.count();
  SKIFF_ASSIGN_OR_RETURN(Tap * taps, context.Scratch<Tap>(SaturatingProduct({size, count})));
  for (int64_t i = 0; i < size; ++i) maker.Make(i, taps + i * count);
  context.ParallelRanges(split.outer * size, count * split.inner + 4,
                         [&](int64_t begin, int64_t end, int) {
                           const T* from = x + begin / size * split.size * split.inner;
                           for (int64_t line = begin, i = begin % size; line < end; ++line) {
                             const absl::Span<const Tap> own(taps + i * count, count);
                             T* to = out + line * split.inner;
                             own[0].index == kOutside ? void(std::fill_n(to, split.inner, outside))
                                                      : Blend(from, own, split.inner, to);
                             if (++i < size) continue;
                             i = 0;
                             from += split.size * split.inner;
                           }
                         });
  return absl::OkStatus();
}

template <class T>
absl::Status Resample(CpuContext& context, const ResampleArgs& args, const Resampling& plan) {
  Shape shape = args.x.shape();
  const T* from = args.x.data<T>();
  for (const Axis& axis : plan.axes) {
    const AxisSplit split = SplitAtAxis(shape, axis.index);
    shape[axis.index] = axis.to;
    SKIFF_ASSIGN_OR_RETURN(T * to, &axis == &plan.axes.back()
                                       ? args.out.data<T>()
                                       : context.Scratch<T>(ElementCount(shape)));
    SKIFF_RETURN_IF_ERROR(ResampleAxis(context, TapMaker(args, plan, axis), split, axis.to,
                                       static_cast<T>(args.extrapolation_value), from, to));
    from = to;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ResampleCpu(CpuContext& context, const ResampleArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(Resampling plan, Resampling::Of(args));
  const auto stays = [](const Axis& axis) {
    return axis.from == axis.to && axis.grown == axis.original && axis.start == 0 && axis.end == 1;
  };
  plan.axes.erase(std::ranges::remove_if(plan.axes, stays).begin(), plan.axes.end());
  if (plan.axes.empty()) {
    CopyAll(context, args.x, args.out);
    return absl::OkStatus();
  }
  // Axes shrink before others grow. An inner axis is the slower, so it goes while the tensor is
  // small.
  std::ranges::sort(plan.axes, {}, [](const Axis& axis) {
    return axis.to < axis.from ? axis.index - 2 * kMaxRank : -axis.index;
  });
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T> { return Resample<T>(context, args, plan); });
}

}  // namespace skiff
