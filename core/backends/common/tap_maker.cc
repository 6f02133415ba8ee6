#include "core/backends/common/tap_maker.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"

namespace skiff {

absl::StatusOr<Resampling> PassesOf(const ResampleArgs& args) {
  using Axis = Resampling::Axis;
  SKIFF_ASSIGN_OR_RETURN(Resampling plan, Resampling::Of(args));
  const auto stays = [](const Axis& axis) {
    return axis.from == axis.to && axis.grown == axis.original && axis.start == 0 && axis.end == 1;
  };
  plan.axes.erase(std::ranges::remove_if(plan.axes, stays).begin(), plan.axes.end());
  // Axes shrink before others grow. An inner axis is the slower, so it goes while the tensor is
  // small.
  std::ranges::sort(plan.axes, {}, [](const Axis& axis) {
    return axis.to < axis.from ? axis.index - 2 * kMaxRank : -axis.index;
  });
  return plan;
}

TapMaker::TapMaker(const ResampleArgs& args, const Resampling& plan, const Resampling::Axis& axis)
    : args_(args),
      plan_(plan),
      axis_(axis),
      sharpness_(args.antialias ? std::min(axis.grown / axis.original, 1.0) : 1),
      reach_(static_cast<int64_t>(
          std::ceil((plan.filter == Resampling::Filter::kCubic ? 2 : 1) / sharpness_))) {}

void TapMaker::Make(int64_t i, ResamplingTap* taps) const {
  const double source = plan_.Source(axis_, i);
  if (plan_.coordinates == Resampling::Coordinates::kCrop &&
      !(source >= 0 && source <= static_cast<double>(axis_.from - 1))) {
    taps[0].index = ResamplingTap::kOutside;
    return;
  }
  if (plan_.filter == Resampling::Filter::kNearest) {
    taps[0] = {Limited(Rounded(source)), 1};
    return;
  }
  double total = 0;
  double pixel = std::floor(source) - static_cast<double>(reach_);
  for (ResamplingTap& tap : absl::MakeSpan(taps, count())) {
    tap.index = Limited(pixel += 1);
    const bool is_left_out = args_.exclude_outside && static_cast<double>(tap.index) != pixel;
    total += tap.weight = is_left_out ? 0 : Weight(std::abs(pixel - source) * sharpness_);
  }
  for (ResamplingTap& tap : absl::MakeSpan(taps, count())) tap.weight /= total;
}

int64_t TapMaker::Limited(double pixel) const {
  return std::clamp<int64_t>(Scalar(pixel).integer(), 0, axis_.from - 1);
}

double TapMaker::Rounded(double source) const {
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

double TapMaker::Weight(double distance) const {
  if (plan_.filter == Resampling::Filter::kLinear) return std::max(1 - distance, 0.0);
  const double a = args_.cubic_coeff_a;
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? (((distance - 5) * distance + 8) * distance - 4) * a : 0;
}

}  // namespace skiff
