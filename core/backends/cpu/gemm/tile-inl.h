// What the microkernels share: a tile of sums in registers, and its way out to memory.
#if defined(SKIFF_CORE_BACKENDS_CPU_GEMM_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SKIFF_CORE_BACKENDS_CPU_GEMM_TILE_INL_H_
#undef SKIFF_CORE_BACKENDS_CPU_GEMM_TILE_INL_H_
#else
#define SKIFF_CORE_BACKENDS_CPU_GEMM_TILE_INL_H_
#endif

#include <algorithm>

#include "core/backends/cpu/gemm/epilogue-inl.h"
#include "core/backends/cpu/gemm/microkernel.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {

// The widths of panels, in vectors.
inline constexpr int kUsualVectors = kHas32Registers ? 4 : 2;
inline constexpr int kMostVectors = kHas32Registers ? 4 : 3;

// Where the results of one panel go.
struct PanelOutput {
  static PanelOutput Of(const GemmBlock& block, int64_t panel) {
    const PanelLayout& layout = *block.layout;
    const int64_t column = layout.first_column(panel);
    // The processor does not foresee writes that skip from row to row.
    return {block.out.At(column), block.out_stride,
            std::min(layout.width(panel), layout.columns - column),
            layout.panels > 2 && layout.depth >= 64};
  }

  FusedOutput out;
  int64_t stride;
  // Fewer than the panel's width at the right edge of the matrix.
  int64_t columns;
  bool is_fetched;
};

template <int kRows, int kVectors>
using Sums = Vector[kRows][kVectors];

// Calls `visit(sum, address, lanes)`, where `last` is for each row's last vector.
template <int kRows, int kVectors, class Float, class Lanes, class Visit>
HWY_INLINE void ForEachSum(Sums<kRows, kVectors>& sums, Float* row, int64_t stride, Lanes last,
                           const Visit& visit) {
  Unrolled<kRows>([&](auto r) HWY_ATTR {
    KeepInOneRegister(row);
    Unrolled<kVectors - 1>([&](auto v)
                               HWY_ATTR { visit(sums[r][v], row + v * kLanes, AllLanes()); });
    visit(sums[r][kVectors - 1], row + (kVectors - 1) * kLanes, last);
    row += stride;
  });
}

template <int kRows, int kVectors>
HWY_INLINE void StoreTile(Sums<kRows, kVectors>& sums, const PanelOutput& to, int64_t row) {
  const int64_t stride = to.stride;
  const FirstLanes last{static_cast<size_t>(to.columns - (kVectors - 1) * kLanes)};
  const auto along = [&](auto* matrix, const auto& visit) HWY_ATTR {
    last.count == kLanes ? ForEachSum(sums, matrix + row * stride, stride, AllLanes(), visit)
                         : ForEachSum(sums, matrix + row * stride, stride, last, visit);
  };
  if (to.out.residual != nullptr) {
    along(to.out.residual, [](Vector& sum, const float* at, auto lanes)
                               HWY_ATTR { sum = hn::Add(sum, lanes.Load(at)); });
  }
  WithActivation(*to.out.epilogue, [&](const auto& activation) HWY_ATTR {
    Unrolled<kRows * kVectors>([&](auto i) HWY_ATTR {
      sums[i / kVectors][i % kVectors] = activation(sums[i / kVectors][i % kVectors]);
    });
  });
  along(to.out.data, [](Vector& sum, float* at, auto lanes) HWY_ATTR { lanes.Store(sum, at); });
}

template <int kRows, int kVectors>
HWY_INLINE void FetchRows(const float* row, int64_t stride) {
  for (int r = 0; r < kRows; ++r, row += stride) {
    KeepInOneRegister(row);
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) FetchAhead(row + v * kLanes);
  }
}

// Starts to fetch what StoreTile will touch.
template <int kRows, int kVectors>
HWY_INLINE void FetchTile(const PanelOutput& to, int64_t row) {
  if (!to.is_fetched) return;
  const FusedOutput out = to.out.At(row * to.stride);
  FetchRows<kRows, kVectors>(out.data, to.stride);
  if (out.residual != nullptr) FetchRows<kRows, kVectors>(out.residual, to.stride);
}

// Fetches the weights that follow while others are in use, a few bytes at each step of a tile.
struct WeightsAhead {
  // `tiles` will each pass over the weights up to `end`, in steps of `bytes`.
  static WeightsAhead Past(const void* end, uint32_t bytes, int64_t tiles) {
    constexpr uint32_t kCacheLine = 64;
    const auto count = static_cast<uint32_t>(tiles);
    return {reinterpret_cast<uintptr_t>(end), std::min((bytes + count - 1) / count, kCacheLine)};
  }

  HWY_INLINE void Step() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end of the weights.
    FetchAhead(reinterpret_cast<const void*>(address));
    address += step;
    KeepInOneRegister(address);
  }

  uintptr_t address = 0;
  uintptr_t step = 0;
};

}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_TILE_INL_H_
