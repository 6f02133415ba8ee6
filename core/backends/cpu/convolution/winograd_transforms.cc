#include "core/backends/cpu/convolution/winograd_transforms.h"

#include "core/backends/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/convolution/winograd_transforms.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "core/backends/cpu/gemm/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

using winograd::kPoints;
using winograd::kSpan;
using winograd::kTile;
using winograd::Spectrum;

// Each axis is evaluated at 0, 1, -1, 1/2, -2 and infinity. That has less than half the rounding
// error of the usual 0, 1, -1, 2, -2: see Barabasz et al., "Error Analysis and Improving the
// Accuracy of Winograd Convolution for Deep Neural Networks", 2020.
using Line = Vector[kSpan];

HWY_INLINE Vector Axpy(float a, Vector x, Vector y) { return hn::MulAdd(Splat(a), x, y); }

// The filter's value at each point, over the product of that point's distances from the others.
HWY_INLINE void FilterLine(Line& g) {
  const Vector g0 = g[0], g1 = g[1], g2 = g[2];
  const auto at = [&](float point, float weight) HWY_ATTR {
    return hn::Mul(Axpy(point, Axpy(point, g2, g1), g0), Splat(weight));
  };
  g[1] = at(1, 1.0F / 3);
  g[2] = at(-1, -1.0F / 3);
  g[3] = at(0.5F, -16.0F / 15);
  g[4] = at(-2, 1.0F / 15);
  g[5] = g2;
}

// For each point, the inputs weighted by the polynomial whose roots are the other points.
HWY_INLINE void InputLine(Line& d) {
  const Vector odd = hn::Sub(d[3], d[1]);
  const Vector even = hn::Sub(d[4], d[2]);
  const Vector shared = Axpy(1.5F, hn::Sub(d[3], d[2]), even);
  const Vector first = Axpy(1.5F, odd, hn::Add(even, hn::Sub(d[0], d[2])));
  const Vector last = Axpy(1.5F, even, hn::Add(hn::Sub(d[5], d[3]), hn::Sub(d[1], d[3])));
  d[1] = Axpy(3, d[2], hn::Add(shared, odd));
  d[2] = hn::Sub(shared, odd);
  d[3] = Axpy(2, odd, even);
  d[4] = Axpy(-0.5F, odd, even);
  d[0] = first;
  d[5] = last;
}

// Result i is the sum of the products, each times its point to the power i.
HWY_INLINE void OutputLine(Line& m) {
  const Vector sum = hn::Add(m[1], m[2]);
  const Vector difference = hn::Sub(m[1], m[2]);
  m[0] = hn::Add(hn::Add(m[0], sum), hn::Add(m[3], m[4]));
  m[1] = Axpy(0.5F, m[3], Axpy(-2, m[4], difference));
  m[2] = Axpy(0.25F, m[3], Axpy(4, m[4], sum));
  m[3] = Axpy(0.125F, m[3], Axpy(-8, m[4], hn::Add(difference, m[5])));
}

// Applies `kLine` down each column of `load(row, column)`, and then along each row, which it hands
// to `store(row, line)`.
template <int kTo, void kLine(Line&), class Load, class Store>
HWY_INLINE void BothAxes(const Load& load, const Store& store) {
  Line rows[kTo];
  HWY_UNROLL(6)
  for (int column = 0; column < kSpan; ++column) {
    Line line;
    HWY_UNROLL(6)
    for (int row = 0; row < kSpan; ++row) line[row] = load(row, column);
    kLine(line);
    HWY_UNROLL(6)
    for (int row = 0; row < kTo; ++row) rows[row][column] = line[row];
  }
  HWY_UNROLL(6)
  for (int row = 0; row < kTo; ++row) {
    kLine(rows[row]);
    store(row, rows[row]);
  }
}

// Returns the sum of the four corners, which between them depend on every value that was loaded.
template <class Load>
HWY_INLINE Vector ToSpectrum(const Load& load, float* to, int64_t stride) {
  Vector corners = Splat(0);
  BothAxes<kSpan, InputLine>(load, [&](int row, const Line& line) HWY_ATTR {
    if (row == 0) corners = hn::Add(line[0], line[kSpan - 1]);
    if (row == kSpan - 1) corners = hn::Add(corners, hn::Add(line[0], line[kSpan - 1]));
    HWY_UNROLL(6)
    for (const Vector& value : line) {
      hn::StoreU(value, kFloats, to);
      to += stride;
      KeepInOneRegister(to);
    }
  });
  return corners;
}

template <int kRow>
HWY_FLATTEN void FilterRow(const float* taps, int64_t count, Spectrum out) {
  for (int64_t i = 0; i < count; i += kLanes) {
    Line across;
    HWY_UNROLL(3)
    for (int column = 0; column < 3; ++column) {
      Line down;
      HWY_UNROLL(3)
      for (int row = 0; row < 3; ++row) {
        down[row] = hn::LoadU(kFloats, taps + (3 * row + column) * count + i);
      }
      FilterLine(down);
      across[column] = down[kRow];
    }
    FilterLine(across);
    HWY_UNROLL(6)
    for (int column = 0; column < kSpan; ++column) {
      hn::StoreU(across[column], kFloats, out.data + column * out.stride + i);
    }
  }
}

void FilterRows(const float* taps, int64_t count, int row, Spectrum out) {
  constexpr std::array kRows = {FilterRow<0>, FilterRow<1>, FilterRow<2>,
                                FilterRow<3>, FilterRow<4>, FilterRow<5>};
  kRows[row](taps, count, out);
}

// Transforms `keep` of each value. Returns false if any that it kept was not finite.
template <class Keep>
HWY_FLATTEN HWY_NOINLINE bool TransformKept(const std::array<const float*, kPoints>& pixels,
                                            int64_t channels, Spectrum out, const Keep& keep) {
  Vector total = Splat(0);
  for (int64_t next = 0; next < channels; next += kLanes) {
    // A last, partial vector overlaps the one before it.
    const int64_t channel = std::min(next, channels - kLanes);
    const auto load = [&](int row, int column) HWY_ATTR {
      return keep(hn::LoadU(kFloats, pixels[row * kSpan + column] + channel));
    };
    total = hn::Add(total, ToSpectrum(load, out.data + channel, out.stride));
  }
  return hn::AllTrue(kFloats, hn::IsFinite(total));
}

bool Input(const std::array<const float*, kPoints>& pixels, int64_t channels, Spectrum out) {
  if (TransformKept(pixels, channels, out, [](Vector v) HWY_ATTR { return v; })) return true;
  TransformKept(pixels, channels, out,
                [](Vector v) HWY_ATTR { return hn::IfThenElseZero(hn::IsFinite(v), v); });
  return false;
}

HWY_FLATTEN void Output(Spectrum products, const winograd::OutputTile& tile) {
  for (int64_t channel = 0; channel < tile.channels; channel += kLanes) {
    Vector results[kTile][kTile];
    BothAxes<kTile, OutputLine>(
        [&](int row, int column) HWY_ATTR {
          return hn::LoadU(kFloats,
                           products.data + (row * kSpan + column) * products.stride + channel);
        },
        [&](int row, const Line& line) HWY_ATTR { std::copy_n(line, kTile, results[row]); });
    const FirstLanes lanes{static_cast<size_t>(std::min(kLanes, tile.channels - channel))};
    WithActivation(*tile.out.epilogue, [&](const auto& activation) HWY_ATTR {
      for (int64_t row = 0; row < tile.rows; ++row) {
        FusedOutput out = tile.out.At(row * tile.row_stride + channel);
        for (int64_t column = 0; column < tile.columns; ++column, out = out.At(tile.channels)) {
          Vector value = results[row][column];
          if (out.residual != nullptr) value = hn::Add(value, lanes.Load(out.residual));
          lanes.count == kLanes ? AllLanes().Store(activation(value), out.data)
                                : lanes.Store(activation(value), out.data);
        }
      }
    });
  }
  for (int64_t row = 0; row < tile.rows; ++row) {
    tile.out.epilogue->ApplyTail(tile.out.data + row * tile.row_stride,
                                 tile.columns * tile.channels);
  }
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(FilterRows);
HWY_EXPORT(Input);
HWY_EXPORT(Output);

void winograd::TransformFilters(const float* taps, int64_t count, int row, Spectrum out) {
  HWY_DYNAMIC_DISPATCH(FilterRows)(taps, count, row, out);
}

bool winograd::TransformInput(const std::array<const float*, kPoints>& pixels, int64_t channels,
                              Spectrum out) {
  return HWY_DYNAMIC_DISPATCH(Input)(pixels, channels, out);
}

void winograd::TransformOutput(Spectrum products, const OutputTile& tile) {
  HWY_DYNAMIC_DISPATCH(Output)(products, tile);
}

}  // namespace skiff
#endif
