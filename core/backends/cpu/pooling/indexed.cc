// Max pooling that tells where each maximum is, and its inverse.
#include <algorithm>
#include <limits>

#include "core/device/cpu_context.h"
#include "core/ops/shapes/pooling.h"

namespace skiff {
namespace {

template <class T>
struct Maximum {
  // Paddle starts a maximum from the lowest float32, even in float64.
  T value = std::numeric_limits<float>::lowest();
  int32_t index = -1;
};

// Searches one window of a volume. NaN never wins.
template <class T>
Maximum<T> FindMaximum(const T* x, const PoolAxes& axes, PoolAxis::Cell deep, PoolAxis::Cell down,
                       PoolAxis::Cell across) {
  Maximum<T> best;
  for (int64_t plane = deep.begin; plane < deep.end; ++plane) {
    for (int64_t row = down.begin; row < down.end; ++row) {
      const int64_t first = (plane * axes[1].window.input + row) * axes[2].window.input;
      for (int64_t i = first + across.begin; i < first + across.end; ++i) {
        if (x[i] > best.value) best = {x[i], static_cast<int32_t>(i)};
      }
    }
  }
  return best;
}

template <class T>
void PoolChannel(const T* x, const PoolAxes& axes, T* out, int32_t* mask) {
  for (int64_t plane = 0; plane < axes[0].window.output; ++plane) {
    for (int64_t row = 0; row < axes[1].window.output; ++row) {
      const PoolAxis::Cell deep = axes[0][plane];
      const PoolAxis::Cell down = axes[1][row];
      for (int64_t column = 0; column < axes[2].window.output; ++column) {
        const Maximum<T> best = FindMaximum(x, axes, deep, down, axes[2][column]);
        *out++ = best.value;
        *mask++ = best.index;
      }
    }
  }
}

void PoolVolumes(const CpuContext& context, const TensorView& x, const PoolAxes& axes,
                 const MutableTensorView& out, const MutableTensorView& mask) {
  const int64_t channels = x.dim(0) * x.dim(1);
  const int64_t from = x.size() / channels;
  const int64_t to = out.size() / channels;
  VisitAmong<float, double>(x.dtype(), [&]<class T> {
    context.ParallelFor(channels, 2 * from + 10 * to, [&](int64_t channel) {
      PoolChannel(x.data<T>() + channel * from, axes, out.data<T>() + channel * to,
                  mask.data<int32_t>() + channel * to);
    });
  });
}

template <class T, class Index>
absl::Status Scatter(const TensorView& x, const Index* indices, const MutableTensorView& out) {
  const int64_t channels = x.dim(0) * x.dim(1);
  const int64_t from = x.size() / channels;
  const int64_t to = out.size() / channels;
  std::fill_n(out.data<T>(), out.size(), T{0});
  for (int64_t channel = 0; channel < channels; ++channel) {
    for (int64_t i = channel * from; i < (channel + 1) * from; ++i) {
      if (indices[i] < 0 || indices[i] >= to) {
        return InvalidArgument("index ", indices[i], " is out of range for channels of size ", to);
      }
      out.data<T>()[channel * to + indices[i]] = x.data<T>()[i];
    }
  }
  return absl::OkStatus();
}

absl::Status PutBack(const TensorView& x, const TensorView& indices, const MutableTensorView& out) {
  return VisitAmong<float, double>(x.dtype(), [&]<class T> {
    return VisitAmong<int32_t, int64_t>(
        indices.dtype(), [&]<class Index> { return Scatter<T>(x, indices.data<Index>(), out); });
  });
}

}  // namespace

absl::Status MaxPool2dWithIndexCpu(CpuContext& context, const MaxPool2dWithIndexArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  PoolVolumes(context, args.x, {PoolAxis(), axes[0], axes[1]}, args.out, args.mask);
  return absl::OkStatus();
}

absl::Status MaxPool3dWithIndexCpu(CpuContext& context, const MaxPool3dWithIndexArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  PoolVolumes(context, args.x, axes, args.out, args.mask);
  return absl::OkStatus();
}

absl::Status UnpoolCpu(CpuContext& /*context*/, const UnpoolArgs& args) {
  return PutBack(args.x, args.indices, args.out);
}

absl::Status Unpool3dCpu(CpuContext& /*context*/, const Unpool3dArgs& args) {
  return PutBack(args.x, args.indices, args.out);
}

}  // namespace skiff
