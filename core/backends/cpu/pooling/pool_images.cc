#include "core/backends/cpu/pooling/pool_images.h"

#include <algorithm>
#include <limits>

#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/pooling/pool_images.cc"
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

// Stores `reduce(load)` for each vector of a pixel's channels. `load(pixel)` gives that
// vector of any pixel.
template <class T, class Reduce>
HWY_INLINE void ForEachChannelVector(int64_t channels, T* out, const Reduce& reduce) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  if (channels < kLanes) {
    const auto load = [&](const T* pixel) HWY_ATTR { return hn::LoadN(d, pixel, channels); };
    return hn::StoreN(reduce(load), d, out, channels);
  }
  for (int64_t next = 0; next < channels; next += kLanes) {
    // A last, partial vector overlaps the one before it.
    const int64_t channel = std::min(next, channels - kLanes);
    const auto load = [&](const T* pixel) HWY_ATTR { return hn::LoadU(d, pixel + channel); };
    hn::StoreU(reduce(load), d, out + channel);
  }
}

// For each channel, the sum over `divisor`.
template <class T>
HWY_FLATTEN void Sum(const Patch<T>& patch, T divisor, T* out) {
  const hn::ScalableTag<T> d;
  ForEachChannelVector(patch.channels, out, [&](const auto& load) HWY_ATTR {
    // Two chains hide the latency of one.
    auto even = hn::Zero(d);
    auto odd = even;
    for (int64_t row = 0; row < patch.rows; ++row) {
      int64_t at = row * patch.row_stride;
      int64_t left = patch.columns;
      for (; left >= 2; left -= 2, at += 2 * patch.channels) {
        even = hn::Add(even, load(patch.first + at));
        odd = hn::Add(odd, load(patch.first + at + patch.channels));
      }
      if (left > 0) even = hn::Add(even, load(patch.first + at));
    }
    return hn::Div(hn::Add(even, odd), hn::Set(d, divisor));
  });
}

// For each channel, the largest value; if the patch `continues` a window, `out` has that so far. As
// in Paddle, a NaN takes the place of the maximum, and gives way to the next value. So the order of
// the values matters.
template <class T>
HWY_FLATTEN void Maximum(const Patch<T>& patch, bool continues, T* out) {
  const hn::ScalableTag<T> d;
  ForEachChannelVector(patch.channels, out, [&](const auto& load) HWY_ATTR {
    // Paddle starts a maximum from the lowest float32, even in float64.
    auto most = continues ? load(out) : hn::Set(d, std::numeric_limits<float>::lowest());
    for (int64_t row = 0; row < patch.rows; ++row) {
      for (int64_t column = 0; column < patch.columns; ++column) {
        const auto value = load(patch.first + row * patch.row_stride + column * patch.channels);
        // Where either is NaN, the x86 instruction gives its second operand.
        most =
            HWY_ARCH_X86 ? hn::Max(most, value) : hn::IfThenElse(hn::Gt(most, value), most, value);
      }
    }
    return most;
  });
}

// One window over whole images: first each row, which is in cache and can go to any thread, and
// then the rows' results.
template <class T>
absl::Status AverageWholeImages(CpuContext& context, const Images& images, const T* x, T* out) {
  const int64_t channels = images.channels;
  const int64_t row_size = images.width * channels;
  SKIFF_ASSIGN_OR_RETURN(T * rows, context.Scratch<T>(images.count * images.height * channels));
  context.ParallelFor(images.count * images.height, row_size / 2, [&](int64_t row) {
    Sum<T>({x + row * row_size, 1, images.width, 0, channels}, 1, rows + row * channels);
  });
  for (int64_t image = 0; image < images.count; ++image) {
    Sum<T>({rows + image * images.height * channels, 1, images.height, 0, channels},
           static_cast<T>(images.height * images.width), out + image * channels);
  }
  return absl::OkStatus();
}

// A rough count of the cycles for one row of the result, from one plane.
int64_t CyclesPerRow(const ImagePooling& pooling) {
  const PoolAxis::Cell middle = pooling.rows[pooling.rows.window.output / 2];
  return (middle.end - middle.begin) * pooling.images.width * pooling.images.channels +
         pooling.columns.window.output;
}

template <class T>
absl::Status PoolSums(CpuContext& context, const ImagePooling& pooling, const T* x, T* out) {
  const Images& images = pooling.images;
  const int64_t height = pooling.rows.window.output;
  const int64_t width = pooling.columns.window.output;
  if (pooling.rows.adaptive && pooling.columns.adaptive && height == 1 && width == 1) {
    return AverageWholeImages(context, images, x, out);
  }
  const bool sums = pooling.reduction == ImagePooling::kSum;
  const int64_t row_size = images.width * images.channels;
  context.ParallelFor(images.count * height, CyclesPerRow(pooling), [&](int64_t line) {
    const PoolAxis::Cell down = pooling.rows[line % height];
    const T* row = x + (line / height * images.height + down.begin) * row_size;
    for (int64_t column = 0; column < width; ++column) {
      const PoolAxis::Cell across = pooling.columns[column];
      const Patch<T> patch{row + across.begin * images.channels, down.end - down.begin,
                           across.end - across.begin, row_size, images.channels};
      const T divisor = sums ? 1 : static_cast<T>(down.divisor) * static_cast<T>(across.divisor);
      Sum(patch, divisor, out + (line * width + column) * images.channels);
    }
  });
  return absl::OkStatus();
}

template <class T>
absl::Status PoolMaxima(CpuContext& context, const ImagePooling& pooling, const T* x, T* out) {
  const Images& images = pooling.images;
  const Window& planes = pooling.planes.window;
  const int64_t height = pooling.rows.window.output;
  const int64_t width = pooling.columns.window.output;
  const int64_t row_size = images.width * images.channels;
  const int64_t lines = images.count / planes.input * planes.output * height;
  context.ParallelFor(lines, CyclesPerRow(pooling), [&](int64_t line) {
    const int64_t volume = line / height / planes.output;
    const PoolAxis::Cell deep = pooling.planes[line / height % planes.output];
    const PoolAxis::Cell down = pooling.rows[line % height];
    T* results = out + line * width * images.channels;
    bool continues = false;
    const auto take = [&](const T* row, int64_t rows) {
      for (int64_t column = 0; column < width; ++column) {
        const PoolAxis::Cell across = pooling.columns[column];
        Maximum<T>({row + across.begin * images.channels, rows, across.end - across.begin, row_size,
                    images.channels},
                   continues, results + column * images.channels);
      }
      continues = true;
    };
    // A tall window is taken a few rows at a time, which stay in cache for all their channels.
    constexpr int64_t kMostRows = 4;
    for (int64_t plane = deep.begin; plane < deep.end; ++plane) {
      const T* image = x + (volume * planes.input + plane) * images.height * row_size;
      for (int64_t row = down.begin; row < down.end; row += kMostRows) {
        take(image + row * row_size, std::min(kMostRows, down.end - row));
      }
    }
    if (!continues) take(x, 0);  // The windows lie in the padding.
  });
  return absl::OkStatus();
}

absl::Status PoolAnyType(CpuContext& context, const ImagePooling& pooling, const void* x,
                         void* out) {
  return VisitAmong<float, double>(pooling.dtype, [&]<class T> {
    const auto pool = pooling.reduction == ImagePooling::kMax ? PoolMaxima<T> : PoolSums<T>;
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
