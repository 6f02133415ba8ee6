#include <algorithm>
#include <cmath>
#include <limits>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "core/ops/shapes/reduction.h"
#include "generated/args/reduction.h"

namespace skiff {
namespace {

struct Sum {
  template <class T>
  static constexpr T kNeutral = 0;
  template <class T>
  static T Combine(T a, T b) {
    return ScalarMath<T>::Add(a, b);
  }
};

struct Product {
  template <class T>
  static constexpr T kNeutral = 1;
  template <class T>
  static T Combine(T a, T b) {
    return ScalarMath<T>::Multiply(a, b);
  }
};

template <bool kLargest>
struct Extreme {
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T kNeutral =
      Limits::has_infinity ? (kLargest ? -Limits::infinity() : Limits::infinity())
                           : (kLargest ? Limits::lowest() : Limits::max());
  // NaN wins from either side.
  template <class T>
  static T Combine(T a, T b) {
    const T extreme = (kLargest ? b > a : b < a) ? b : a;
    return std::isnan(b) ? b : extreme;
  }
};

// Independent lanes let the compiler vectorise, and halving keeps a long sum's error small.
template <class Op, class T>
T ReduceRow(const T* x, int64_t size) {
  constexpr int64_t kLanes = 16;
  if (size > 256 * kLanes) {
    return Op::Combine(ReduceRow<Op>(x, size / 2), ReduceRow<Op>(x + size / 2, size - size / 2));
  }
  T result = Op::template kNeutral<T>;
  int64_t i = 0;
  if (size >= kLanes) {
    T lanes[kLanes];
    std::copy_n(x, kLanes, lanes);
    for (i = kLanes; i + kLanes <= size; i += kLanes) {
      for (int64_t lane = 0; lane < kLanes; ++lane)
        lanes[lane] = Op::Combine(lanes[lane], x[i + lane]);
    }
    for (const T lane : lanes) result = Op::Combine(result, lane);
  }
  for (; i < size; ++i) result = Op::Combine(result, x[i]);
  return result;
}

constexpr int64_t kMostColumns = 256;

template <class Op, class T>
void ReduceColumns(const T* __restrict x, int64_t rows, int64_t stride, int64_t columns,
                   T* __restrict out) {
  if (rows > 256) {
    T rest[kMostColumns];
    ReduceColumns<Op>(x, rows / 2, stride, columns, out);
    ReduceColumns<Op>(x + rows / 2 * stride, rows - rows / 2, stride, columns, rest);
    for (int64_t i = 0; i < columns; ++i) out[i] = Op::Combine(out[i], rest[i]);
    return;
  }
  std::fill_n(out, columns, Op::template kNeutral<T>);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < columns; ++i) out[i] = Op::Combine(out[i], x[row * stride + i]);
  }
}

// Reduces the middle axis of `split`.
using Sweep = void (*)(const CpuContext& context, const void* x, const AxisSplit& split, void* out);

template <class Op, class T>
void ReduceMiddle(const CpuContext& context, const void* x, const AxisSplit& split, void* out) {
  const int64_t steps = DivideRoundingUp(split.inner, kMostColumns);
  context.ParallelFor(split.outer * steps, split.size * std::min(split.inner, kMostColumns) / 2 + 1,
                      [&](int64_t task) {
                        const int64_t column = task % steps * kMostColumns;
                        const T* from = static_cast<const T*>(x) +
                                        task / steps * split.size * split.inner + column;
                        T* to = static_cast<T*>(out) + task / steps * split.inner + column;
                        if (split.inner == 1) {
                          *to = ReduceRow<Op>(from, split.size);
                        } else {
                          ReduceColumns<Op>(from, split.size, split.inner,
                                            std::min(kMostColumns, split.inner - column), to);
                        }
                      });
}

// The dtype in which to compute a result of `dtype`. Widening changes no result.
DataType WorkingType(DataType dtype) {
  if (dtype == DataType::kFloat64) return dtype;
  return IsFloat(dtype) ? DataType::kFloat32 : DataType::kInt64;
}

template <class Op>
Sweep SweepFor(DataType working) {
  return VisitAmong<float, double, int64_t>(working, []<class T> { return &ReduceMiddle<Op, T>; });
}

// The values of a reduction, from step to step.
class Reduction {
 public:
  Reduction(CpuContext& context, TensorView x) : context_(context), values_(std::move(x)) {}

  absl::Status ConvertTo(DataType dtype) {
    if (values_.dtype() == dtype) return absl::OkStatus();
    SKIFF_ASSIGN_OR_RETURN(const MutableTensorView converted, Temporary(dtype, values_.shape()));
    Convert(context_, values_, converted);
    values_ = converted;
    return absl::OkStatus();
  }

  absl::Status Reduce(IntList axes, Sweep sweep) {
    SKIFF_ASSIGN_OR_RETURN(const ReductionSweeps splits, SweepsToReduce(values_.shape(), axes));
    for (const AxisSplit& split : splits) {
      SKIFF_ASSIGN_OR_RETURN(const MutableTensorView smaller,
                             Temporary(values_.dtype(), {split.outer, split.inner}));
      sweep(context_, values_.bytes(), split, smaller.bytes());
      values_ = smaller;
    }
    return absl::OkStatus();
  }

  const TensorView& values() const { return values_; }

 private:
  absl::StatusOr<MutableTensorView> Temporary(DataType dtype, const Shape& shape) {
    SKIFF_ASSIGN_OR_RETURN(std::byte * data,
                           context_.Scratch<std::byte>(ElementCount(shape) * SizeOf(dtype)));
    return MutableTensorView(dtype, shape, data);
  }

  CpuContext& context_;
  TensorView values_;
};

// The elements first become the result's dtype. The results are left in the working one.
absl::StatusOr<TensorView> Reduce(CpuContext& context, const TensorView& x, IntList axes,
                                  DataType result, Sweep (*sweep_for)(DataType)) {
  Reduction reduction(context, x);
  SKIFF_RETURN_IF_ERROR(reduction.ConvertTo(result));
  SKIFF_RETURN_IF_ERROR(reduction.ConvertTo(WorkingType(result)));
  SKIFF_RETURN_IF_ERROR(reduction.Reduce(axes, sweep_for(WorkingType(result))));
  return reduction.values();
}

template <class Op>
absl::Status ReduceInto(CpuContext& context, const auto& args) {
  SKIFF_ASSIGN_OR_RETURN(const TensorView results,
                         Reduce(context, args.x, args.axis, args.out.dtype(), SweepFor<Op>));
  Convert(context, results, args.out);
  return absl::OkStatus();
}

template <bool kLargest>
absl::Status TakeExtremes(CpuContext& context, const auto& args) {
  if (args.x.empty()) return InvalidArgument("there is no extreme of no elements");
  return ReduceInto<Extreme<kLargest>>(context, args);
}

}  // namespace

absl::Status SumCpu(CpuContext& context, const SumArgs& args) {
  return ReduceInto<Sum>(context, args);
}

absl::Status ProdCpu(CpuContext& context, const ProdArgs& args) {
  return ReduceInto<Product>(context, args);
}

absl::Status AllCpu(CpuContext& context, const AllArgs& args) {
  return ReduceInto<Product>(context, args);
}

absl::Status AnyCpu(CpuContext& context, const AnyArgs& args) {
  return ReduceInto<Sum>(context, args);
}

absl::Status MaxCpu(CpuContext& context, const MaxArgs& args) {
  return TakeExtremes<true>(context, args);
}

absl::Status MinCpu(CpuContext& context, const MinArgs& args) {
  return TakeExtremes<false>(context, args);
}

absl::Status MeanCpu(CpuContext& context, const MeanArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const TensorView sums,
                         Reduce(context, args.x, args.axis, args.out.dtype(), SweepFor<Sum>));
  const int64_t size = args.out.size();
  VisitAmong<int32_t, int64_t, Float16, Bfloat16, float, double>(args.out.dtype(), [&]<class T> {
    using Working = std::conditional_t<std::is_integral_v<T>, int64_t, Computed<T>>;
    const auto count = ConvertElement<Working>(args.x.size() / size);
    std::transform(
        sums.data<Working>(), sums.data<Working>() + size, args.out.data<T>(),
        [&](Working sum) { return ConvertElement<T>(ScalarMath<Working>::Divide(sum, count)); });
  });
  return absl::OkStatus();
}

}  // namespace skiff
