#include "core/kernels/cpu/elementwise/convert.h"

#include <algorithm>

#include "generated/args/math.h"

namespace skiff {

void Fill(const MutableTensorView& out, Scalar value) {
  VisitDataType(out.dtype(),
                [&]<class T> { std::fill_n(out.data<T>(), out.size(), ConvertElement<T>(value)); });
}

void Convert(const CpuContext& context, const TensorView& x, const MutableTensorView& out) {
  context.ParallelRanges(x.size(), 1, [&](int64_t begin, int64_t end, int /*thread*/) {
    VisitDataType(x.dtype(), [&]<class From> {
      VisitDataType(out.dtype(), [&]<class To> {
        std::transform(x.data<From>() + begin, x.data<From>() + end, out.data<To>() + begin,
                       [](From element) { return ConvertElement<To>(element); });
      });
    });
  });
}

absl::Status CastCpu(CpuContext& context, const CastArgs& args) {
  Convert(context, args.x, args.out);
  return absl::OkStatus();
}

}  // namespace skiff
