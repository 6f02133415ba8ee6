// ONNX's resizing, which goes through the whole tensor once for each axis that changes.
#include <algorithm>

#include "core/backends/common/tap_maker.h"
#include "core/backends/cpu/movement/copy_view.h"
#include "core/device/cpu_context.h"

namespace skiff {
namespace {

using Axis = Resampling::Axis;
using Tap = ResamplingTap;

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
  context.ParallelRanges(
      split.outer * size, count * split.inner + 4, [&](int64_t begin, int64_t end, int) {
        const T* from = x + begin / size * split.size * split.inner;
        for (int64_t line = begin, i = begin % size; line < end; ++line) {
          const absl::Span<const Tap> own(taps + i * count, count);
          T* to = out + line * split.inner;
          own[0].index == Tap::kOutside ? void(std::fill_n(to, split.inner, outside))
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
  SKIFF_ASSIGN_OR_RETURN(const Resampling plan, PassesOf(args));
  if (plan.axes.empty()) {
    CopyAll(context, args.x, args.out);
    return absl::OkStatus();
  }
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T> { return Resample<T>(context, args, plan); });
}

}  // namespace skiff
