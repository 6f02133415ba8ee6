#include <algorithm>

#include "core/device/cpu_context.h"
#include "generated/args/search.h"

namespace skiff {
namespace {

// Searches `count` neighbouring positions at once, so that memory is read in order.
template <class T, class Index>
void Search(const T* x, int64_t size, int64_t stride, int64_t count, T* best, Index* out) {
  if (stride == 1) {
    *out = static_cast<Index>(std::max_element(x, x + size) - x);
    return;
  }
  std::copy_n(x, count, best);
  std::fill_n(out, count, 0);
  for (int64_t candidate = 1; candidate < size; ++candidate) {
    const T* row = x + candidate * stride;
    for (int64_t i = 0; i < count; ++i) {
      out[i] = row[i] > best[i] ? static_cast<Index>(candidate) : out[i];
      best[i] = std::max(best[i], row[i]);
    }
  }
}

}  // namespace

absl::Status ArgmaxCpu(CpuContext& context, const ArgmaxArgs& args) {
  constexpr int64_t kStep = 256;
  const AxisSplit split =
      args.flatten ? AxisSplit{.size = args.x.size()} : SplitAtAxis(args.x.shape(), args.axis);
  const int64_t steps = DivideRoundingUp(split.inner, kStep);
  VisitAmong<uint8_t, int16_t, int32_t, int64_t, float, double>(args.x.dtype(), [&]<class T> {
    VisitAmong<int32_t, int64_t>(args.dtype, [&]<class Index> {
      context.ParallelFor(split.outer * steps, split.size * std::min(split.inner, kStep),
                          [&](int64_t task) {
                            const int64_t outer = task / steps;
                            const int64_t position = task % steps * kStep;
                            T best[kStep];
                            Search(args.x.data<T>() + outer * split.size * split.inner + position,
                                   split.size, split.inner, std::min(kStep, split.inner - position),
                                   best, args.out.data<Index>() + outer * split.inner + position);
                          });
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
