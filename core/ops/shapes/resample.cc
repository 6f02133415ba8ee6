#include "core/ops/shapes/resample.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/ops/shapes/axes.h"

namespace skiff {
namespace {

enum class Aspect { kStretch, kNotLarger, kNotSmaller };

// `names` are in the order of the enumerators.
template <class Enum>
absl::StatusOr<Enum> Named(std::string_view name, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return InvalidArgument(Quoted(name), " is not ", Alternatives(names));
}

bool IsGiven(const TensorView* tensor) { return tensor != nullptr && !tensor->empty(); }

absl::Status ListAxes(const ResampleArgs& args, Resampling& plan) {
  const int64_t count = args.axes.empty() ? args.x.rank() : std::ssize(args.axes);
  const bool is_sized = IsGiven(args.sizes);
  const bool crops = plan.coordinates == Resampling::Coordinates::kCrop && IsGiven(args.roi);
  if (is_sized == IsGiven(args.scales) || (is_sized ? args.sizes : args.scales)->size() != count ||
      (crops && args.roi->size() != 2 * count)) {
    return InvalidArgument("it needs either a scale or a size for each of ", count,
                           " axes, and any region needs two bounds for each");
  }
  for (int64_t i = 0; i < count; ++i) {
    SKIFF_ASSIGN_OR_RETURN(const int index,
                           ExistingAxis(args.axes.empty() ? i : args.axes[i], args.x));
    if (std::ranges::count(plan.axes, index, &Resampling::Axis::index) > 0) {
      return InvalidArgument("axis ", index, " is given twice");
    }
    const int64_t from = args.x.dim(index);
    plan.axes.push_back({.index = index,
                         .from = from,
                         .to = 0,
                         .grown = (is_sized ? args.sizes : args.scales)->at(i).real(),
                         .original = is_sized ? static_cast<double>(from) : 1,
                         .start = crops ? args.roi->at(i).real() : 0,
                         .end = crops ? args.roi->at(count + i).real() : 1});
  }
  return absl::OkStatus();
}

// Gives all the axes the least or the greatest of their scales.
void KeepAspect(Aspect aspect, Resampling& plan) {
  const auto [least, most] = std::ranges::minmax(
      plan.axes, {}, [](const Resampling::Axis& axis) { return axis.grown / axis.original; });
  for (Resampling::Axis& axis : plan.axes) {
    axis.grown = (aspect == Aspect::kNotLarger ? least : most).grown;
    axis.original = (aspect == Aspect::kNotLarger ? least : most).original;
  }
}

}  // namespace

absl::StatusOr<Resampling> Resampling::Of(const ResampleArgs& args) {
  Resampling plan{};
  SKIFF_ASSIGN_OR_RETURN(plan.filter, Named<Filter>(args.mode, {"nearest", "linear", "cubic"}));
  SKIFF_ASSIGN_OR_RETURN(
      plan.coordinates,
      Named<Coordinates>(args.coordinates, {"half_pixel", "half_pixel_symmetric",
                                            "pytorch_half_pixel", "align_corners", "asymmetric",
                                            "tf_half_pixel_for_nn", "tf_crop_and_resize"}));
  SKIFF_ASSIGN_OR_RETURN(
      plan.rounding, Named<Rounding>(args.nearest_mode, {"round_prefer_floor", "round_prefer_ceil",
                                                         "floor", "ceil", "simple"}));
  SKIFF_ASSIGN_OR_RETURN(const Aspect aspect,
                         Named<Aspect>(args.aspect, {"stretch", "not_larger", "not_smaller"}));
  SKIFF_RETURN_IF_ERROR(ListAxes(args, plan));
  const bool is_sized = IsGiven(args.sizes);
  if (is_sized && aspect != Aspect::kStretch) KeepAspect(aspect, plan);
  for (Axis& axis : plan.axes) {
    const auto from = static_cast<double>(axis.from);
    // A scale is a float32, and so is its product: 10 * 0.7 must come to 7.
    const double size = !is_sized ? std::floor(static_cast<float>(from * axis.grown))
                        : aspect == Aspect::kStretch
                            ? axis.grown
                            : std::round(from * axis.grown / axis.original);
    if (!(size >= 0 && size <= kMaxElements) || (from == 0 && size > 0)) {
      return InvalidArgument("an axis of size ", axis.from, " cannot take the size ", size);
    }
    axis.to = static_cast<int64_t>(size);
  }
  return plan;
}

double Resampling::Source(const Axis& axis, int64_t i) const {
  const auto at = static_cast<double>(i);
  const auto last = static_cast<double>(axis.from - 1);
  const auto shrunk = [&](double length) { return length * axis.original / axis.grown; };
  const double share = axis.to > 1 ? at * last / static_cast<double>(axis.to - 1) : 0;
  switch (coordinates) {
    case Coordinates::kHalfPixel:
      break;
    case Coordinates::kHalfPixelSymmetric:
      return (last + 1 - shrunk(static_cast<double>(axis.to))) / 2 + shrunk(at + 0.5) - 0.5;
    case Coordinates::kPytorchHalfPixel:
      if (axis.to == 1) return 0;
      break;
    case Coordinates::kAlignCorners:
      return share;
    case Coordinates::kAsymmetric:
      return shrunk(at);
    case Coordinates::kHalfPixelForNearest:
      return shrunk(at + 0.5);
    case Coordinates::kCrop:
      return axis.start * last + (axis.end - axis.start) * (axis.to > 1 ? share : last / 2);
  }
  return shrunk(at + 0.5) - 0.5;
}

absl::Status ResampleShape(const ResampleArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Resampling plan, Resampling::Of(args));
  Shape shape = args.x.shape();
  for (const Resampling::Axis& axis : plan.axes) shape[axis.index] = axis.to;
  return SetShape(args.out, shape);
}

}  // namespace skiff
