// The passes of `resample`, and their weights, for every back end.
#ifndef SKIFF_CORE_BACKENDS_COMMON_TAP_MAKER_H_
#define SKIFF_CORE_BACKENDS_COMMON_TAP_MAKER_H_

#include "core/backends/common/resampling_taps.h"
#include "core/ops/shapes/resample.h"

namespace skiff {

// The op's plan, with only the axes that change, in the order in which to do them.
absl::StatusOr<Resampling> PassesOf(const ResampleArgs& args);

// Gives each index of the result along one axis its taps.
class TapMaker {
 public:
  TapMaker(const ResampleArgs& args, const Resampling& plan, const Resampling::Axis& axis);

  int64_t count() const { return plan_.filter == Resampling::Filter::kNearest ? 1 : 2 * reach_; }
  void Make(int64_t i, ResamplingTap* taps) const;

 private:
  int64_t Limited(double pixel) const;
  double Rounded(double source) const;
  double Weight(double distance) const;

  const ResampleArgs& args_;
  const Resampling& plan_;
  const Resampling::Axis& axis_;
  // Below one, the filter is widened to keep a shrinking axis from aliasing.
  double sharpness_;
  // How many taps lie on either side of a coordinate.
  int64_t reach_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_TAP_MAKER_H_
