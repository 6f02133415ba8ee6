#include <algorithm>
#include <functional>

#include "core/backends/cpu/reduction/lines.h"
#include "generated/args/search.h"

namespace skiff {
namespace {

constexpr int64_t kStep = 256;

// Searches `count` neighbouring positions at once, so that memory is read in order.
template <class Beats, class T>
void Search(const T* x, int64_t size, int64_t stride, int64_t count, int64_t* found) {
  if (stride == 1) {
    *found = std::min_element(x, x + size, Beats()) - x;
    return;
  }
  T best[kStep];
  std::copy_n(x, count, best);
  std::fill_n(found, count, 0);
  for (int64_t candidate = 1; candidate < size; ++candidate) {
    const T* row = x + candidate * stride;
    for (int64_t i = 0; i < count; ++i) {
      found[i] = Beats()(row[i], best[i]) ? candidate : found[i];
      best[i] = std::min(best[i], row[i], Beats());
    }
  }
}

template <class Beats>
absl::Status FindExtremes(CpuContext& context, const auto& args) {
  const TensorView& x = args.x;
  const AxisSplit split = args.flatten || x.rank() == 0 ? AxisSplit{.size = x.size()}
                                                        : SplitAtAxis(x.shape(), args.axis);
  const int64_t steps = DivideRoundingUp(split.inner, kStep);
  context.ParallelFor(
      split.outer * steps, split.size * std::min(split.inner, kStep), [&](int64_t task) {
        const Line line{task / steps, task % steps * kStep, split.inner};
        const int64_t count = std::min(kStep, split.inner - line.inner);
        int64_t found[kStep];
        VisitAmong<uint8_t, int16_t, int32_t, int64_t, float, double>(x.dtype(), [&]<class T> {
          Search<Beats>(x.data<T>() + line.offset(0, split.size), split.size, split.inner, count,
                        found);
        });
        for (int64_t i = 0; i < count; ++i) SetIndex(args.out, line.offset(0, 1) + i, found[i]);
      });
  return absl::OkStatus();
}

}  // namespace

absl::Status ArgmaxCpu(CpuContext& context, const ArgmaxArgs& args) {
  return FindExtremes<std::greater<>>(context, args);
}

absl::Status ArgminCpu(CpuContext& context, const ArgminArgs& args) {
  return FindExtremes<std::less<>>(context, args);
}

}  // namespace skiff
