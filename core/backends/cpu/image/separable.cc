// The resizes that go through the whole tensor once for each axis.
#include <array>

#include "core/backends/common/ruler.h"
#include "core/device/cpu_context.h"
#include "core/ops/shapes/window.h"

namespace skiff {
namespace {

template <size_t kCount>
using Taps = std::array<Ruler::Tap, kCount>;

// Gives the middle axis of `x` the size `size`, with one entry of `taps` for each new index.
template <class T, size_t kCount>
void ResizeAxis(const CpuContext& context, const T* x, const AxisSplit& split,
                const Taps<kCount>* taps, int64_t size, T* out) {
  context.ParallelFor(split.outer * size, kCount * split.inner, [&](int64_t line) {
    const T* from = x + line / size * split.size * split.inner;
    const Taps<kCount> own = taps[line % size];
    for (int64_t i = 0; i < split.inner; ++i) {
      T sum = 0;
      for (const Ruler::Tap& tap : own) sum += from[tap.index * split.inner + i] * tap.weight;
      out[line * split.inner + i] = sum;
    }
  });
}

// `taps_of(ruler, index)` gives the Taps of one output index.
template <class T, class TapsOf>
absl::Status ResizeEachAxis(CpuContext& context, const TensorView& x, DataFormat format,
                            const Resize& resize, const TapsOf& taps_of, T* out) {
  using Entry = std::invoke_result_t<TapsOf, Ruler, int64_t>;
  Shape shape = x.shape();
  const T* from = x.data<T>();
  for (int spatial = x.rank() - 3; spatial >= 0; --spatial) {
    const int axis = spatial + (IsChannelsLast(format) ? 1 : 2);
    const AxisSplit split = SplitAtAxis(shape, axis);
    const int64_t size = shape[axis] = resize.to[spatial];
    SKIFF_RETURN_IF_ERROR(CheckShape(shape));
    SKIFF_ASSIGN_OR_RETURN(T * to, spatial == 0 ? out : context.Scratch<T>(ElementCount(shape)));
    SKIFF_ASSIGN_OR_RETURN(Entry * taps, context.Scratch<Entry>(size));
    const Ruler ruler(resize, spatial);
    for (int64_t i = 0; i < size; ++i) taps[i] = taps_of(ruler, i);
    ResizeAxis(context, from, split, taps, size, to);
    from = to;
  }
  return absl::OkStatus();
}

template <class Args, class TapsOf>
absl::Status Interpolate(CpuContext& context, const Args& args, const TapsOf& taps_of) {
  SKIFF_ASSIGN_OR_RETURN(const Resize resize, ResizeOf(args));
  return VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    return ResizeEachAxis(context, args.x, args.data_format, resize, taps_of,
                          args.out.template data<T>());
  });
}

auto LinearTaps(int64_t align_mode) {
  return [align_mode](const Ruler& ruler, int64_t index) {
    const Ruler::Sample sample = ruler.Linear(index, align_mode);
    return Taps<2>{{{sample.first, 1 - sample.share}, {sample.second, sample.share}}};
  };
}

}  // namespace

absl::Status LinearInterpCpu(CpuContext& context, const LinearInterpArgs& args) {
  return Interpolate(context, args, LinearTaps(args.align_mode));
}

absl::Status TrilinearInterpCpu(CpuContext& context, const TrilinearInterpArgs& args) {
  return Interpolate(context, args, LinearTaps(args.align_mode));
}

absl::Status BicubicInterpCpu(CpuContext& context, const BicubicInterpArgs& args) {
  return Interpolate(context, args, [](const Ruler& ruler, int64_t i) { return ruler.Cubic(i); });
}

}  // namespace skiff
