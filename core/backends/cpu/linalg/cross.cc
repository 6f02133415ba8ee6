#include "core/backends/common/scalar_math.h"
#include "core/device/cpu_context.h"
#include "core/ops/shapes/linalg.h"

namespace skiff {

absl::Status CrossCpu(CpuContext& context, const CrossArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, AxisOf(args));
  const AxisSplit split = SplitAtAxis(args.x.shape(), axis);
  VisitAmong<int32_t, int64_t, float, double>(args.x.dtype(), [&]<class T> {
    using M = ScalarMath<T>;
    const T* x = args.x.data<T>();
    const T* y = args.y.data<T>();
    context.ParallelFor(3 * split.outer, 2 * split.inner, [&](int64_t line) {
      const int64_t a = (line - line % 3 + (line + 1) % 3) * split.inner;
      const int64_t b = (line - line % 3 + (line + 2) % 3) * split.inner;
      T* out = args.out.data<T>() + line * split.inner;
      for (int64_t i = 0; i < split.inner; ++i) {
        out[i] = M::Subtract(M::Multiply(x[a + i], y[b + i]), M::Multiply(x[b + i], y[a + i]));
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
