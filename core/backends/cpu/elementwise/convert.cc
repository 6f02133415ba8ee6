#include "core/backends/cpu/elementwise/convert.h"

#include <algorithm>

#include "generated/args/math.h"

namespace skiff {

void Fill(const MutableTensorView& out, Scalar value) {
  VisitDataType(out.dtype(),
                [&]<class T> { std::fill_n(out.data<T>(), out.size(), ConvertElement<T>(value)); });
}

void ConvertElements(DataType from_dtype, const void* from, DataType to_dtype, void* to,
                     int64_t count) {
  VisitDataType(from_dtype, [&]<class From> {
    VisitDataType(to_dtype, [&]<class To> {
      const auto* first = static_cast<const From*>(from);
      std::transform(first, first + count, static_cast<To*>(to),
                     [](From element) { return ConvertElement<To>(element); });
    });
  });
}

void Convert(const CpuContext& context, const TensorView& x, const MutableTensorView& out) {
  context.ParallelRanges(x.size(), 1, [&](int64_t begin, int64_t end, int /*thread*/) {
    ConvertElements(x.dtype(), x.bytes() + begin * x.element_size(), out.dtype(),
                    out.bytes() + begin * out.element_size(), end - begin);
  });
}

absl::Status CastCpu(CpuContext& context, const CastArgs& args) {
  Convert(context, args.x, args.out);
  return absl::OkStatus();
}

}  // namespace skiff
