#include <cmath>
#include <functional>
#include <limits>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/reduction/lines.h"
#include "generated/args/reduction.h"

namespace skiff {
namespace {

template <class T, T (*kCombine)(T, T)>
void Scan(CpuContext& context, const auto& args, const AxisSplit& split, T neutral) {
  const T* x = args.x.template data<T>();
  T* out = args.out.template data<T>();
  ForEachLine(context, split, 4, [&](const Line& line, int) {
    T total = neutral;
    for (int64_t i = 0; i < split.size; ++i) {
      const int64_t at = line.offset(args.reverse ? split.size - 1 - i : i, split.size);
      const T before = std::exchange(total, kCombine(total, x[at]));
      out[at] = args.exclusive ? before : total;
    }
  });
}

template <class T>
T LogAddExp(T a, T b) {
  const T larger = a < b ? b : a;
  return a == b && std::isinf(a) ? a : larger + std::log1p(std::exp(-std::abs(a - b)));
}

// Once there has been a NaN, only another replaces it.
template <class Replaces>
absl::Status ScanExtremes(CpuContext& context, const auto& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.axis);
  VisitAmong<int32_t, int64_t, float, double>(args.x.dtype(), [&]<class T> {
    const T* x = args.x.template data<T>();
    ForEachLine(context, split, 4, [&](const Line& line, int) {
      for (int64_t i = 0, best = 0; i < split.size; ++i) {
        const int64_t at = line.offset(i, split.size);
        if (std::isnan(x[at]) || Replaces()(x[at], x[line.offset(best, split.size)])) best = i;
        args.out.template data<T>()[at] = x[line.offset(best, split.size)];
        SetIndex(args.indices, at, best);
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace

absl::Status CumsumCpu(CpuContext& context, const CumsumArgs& args) {
  const AxisSplit split = SplitAtAxis(args.out.shape(), args.flatten ? 0 : args.axis);
  VisitAmong<int8_t, uint8_t, int16_t, int32_t, int64_t, float, double>(
      args.x.dtype(), [&]<class T> { Scan<T, ScalarMath<T>::Add>(context, args, split, 0); });
  return absl::OkStatus();
}

absl::Status CumprodCpu(CpuContext& context, const CumprodArgs& args) {
  const AxisSplit split = SplitAtAxis(args.x.shape(), args.axis);
  VisitAmong<int32_t, int64_t, float, double>(
      args.x.dtype(), [&]<class T> { Scan<T, ScalarMath<T>::Multiply>(context, args, split, 1); });
  return absl::OkStatus();
}

absl::Status LogcumsumexpCpu(CpuContext& context, const LogcumsumexpArgs& args) {
  const AxisSplit split = SplitAtAxis(args.out.shape(), args.flatten ? 0 : args.axis);
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    Scan<T, LogAddExp<T>>(context, args, split, std::numeric_limits<T>::lowest());
  });
  return absl::OkStatus();
}

absl::Status CummaxCpu(CpuContext& context, const CummaxArgs& args) {
  return ScanExtremes<std::greater_equal<>>(context, args);
}

absl::Status CumminCpu(CpuContext& context, const CumminArgs& args) {
  return ScanExtremes<std::less_equal<>>(context, args);
}

}  // namespace skiff
