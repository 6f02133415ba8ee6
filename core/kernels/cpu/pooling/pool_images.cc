#include "core/kernels/cpu/pooling/pool_images.h"

#include <algorithm>
#include <limits>

#include "core/kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/pooling/pool_images.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A rectangle of pixels.
template <class T>
struct Patch {
  const T* first;
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t channels;
};

// For each channel, the largest value or the sum over `divisor`. NaN never wins a maximum.
template <bool kMax, class T>
HWY_FLATTEN void Reduce(const Patch<T>& patch, T divisor, T* out) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto combine = [](auto best, auto value) HWY_ATTR {
    return kMax ? hn::IfThenElse(hn::Gt(value, best), value, best) : hn::Add(best, value);
  };
  const auto reduce = [&](const auto& load) HWY_ATTR {
    // Two chains hide the latency of one.
    auto even = hn::Set(d, kMax ? std::numeric_limits<T>::lowest() : 0);
    auto odd = even;
    for (int64_t row = 0; row < patch.rows; ++row) {
      int64_t at = row * patch.row_stride;
      int64_t left = patch.columns;
      for (; left >= 2; left -= 2, at += 2 * patch.channels) {
        even = combine(even, load(at));
        odd = combine(odd, load(at + patch.channels));
      }
      if (left > 0) even = combine(even, load(at));
    }
    return kMax ? combine(even, odd) : hn::Div(combine(even, odd), hn::Set(d, divisor));
  };
  if (patch.channels < kLanes) {
    const auto load = [&](int64_t at)
                          HWY_ATTR { return hn::LoadN(d, patch.first + at, patch.channels); };
    return hn::StoreN(reduce(load), d, out, patch.channels);
  }
  for (int64_t next = 0; next < patch.channels; next += kLanes) {
    // A last, partial vector overlaps the one before it.
    const int64_t channel = std::min(next, patch.channels - kLanes);
    const auto load = [&](int64_t at) HWY_ATTR { return hn::LoadU(d, patch.first + at + channel); };
    hn::StoreU(reduce(load), d, out + channel);
  }
}

// One window over whole images: first each row, which is in cache and can go to any thread, and
// then the rows' results.
template <bool kMax, class T>
absl::Status PoolWholeImages(CpuContext& context, const Images& images, const T* x, T* out) {
  const int64_t channels = images.channels;
  const int64_t row_size = images.width * channels;
  SKIFF_ASSIGN_OR_RETURN(T * rows, context.Scratch<T>(images.count * images.height * channels));
  context.ParallelFor(images.count * images.height, row_size / 2, [&](int64_t row) {
    Reduce<kMax, T>({x + row * row_size, 1, images.width, 0, channels}, 1, rows + row * channels);
  });
  for (int64_t image = 0; image < images.count; ++image) {
    Reduce<kMax, T>({rows + image * images.height * channels, 1, images.height, 0, channels},
                    static_cast<T>(images.height * images.width), out + image * channels);
  }
  return absl::OkStatus();
}

template <bool kMax, class T>
absl::Status Pool(CpuContext& context, const ImagePooling& pooling, const T* x, T* out) {
  const Images& images = pooling.images;
  const int64_t height = pooling.rows.window.output;
  const int64_t width = pooling.columns.window.output;
  if (pooling.rows.adaptive && pooling.columns.adaptive && height == 1 && width == 1) {
    return PoolWholeImages<kMax>(context, images, x, out);
  }
  const bool sums = pooling.reduction == ImagePooling::kSum;
  const int64_t row_size = images.width * images.channels;
  const PoolAxis::Cell middle = pooling.rows[height / 2];
  const int64_t cycles = (middle.end - middle.begin) * row_size + width;
  context.ParallelFor(images.count * height, cycles, [&](int64_t line) {
    const PoolAxis::Cell down = pooling.rows[line % height];
    const T* row = x + (line / height * images.height + down.begin) * row_size;
    for (int64_t column = 0; column < width; ++column) {
      const PoolAxis::Cell across = pooling.columns[column];
      const Patch<T> patch{row + across.begin * images.channels, down.end - down.begin,
                           across.end - across.begin, row_size, images.channels};
      const T divisor = sums ? 1 : static_cast<T>(down.divisor) * static_cast<T>(across.divisor);
      Reduce<kMax>(patch, divisor, out + (line * width + column) * images.channels);
    }
  });
  return absl::OkStatus();
}

absl::Status PoolAnyType(CpuContext& context, const ImagePooling& pooling, const void* x,
                         void* out) {
  return VisitAmong<float, double>(pooling.dtype, [&]<class T> {
    const auto pool = pooling.reduction == ImagePooling::kMax ? Pool<true, T> : Pool<false, T>;
    return pool(context, pooling, static_cast<const T*>(x), static_cast<T*>(out));
  });
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(PoolAnyType);

absl::Status ImagePooling::Run(CpuContext& context, const void* x, void* out) const {
  return HWY_DYNAMIC_DISPATCH(PoolAnyType)(context, *this, x, out);
}

}  // namespace skiff
#endif
