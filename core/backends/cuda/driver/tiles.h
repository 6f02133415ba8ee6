// The shapes in which blocks take a product's result.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILES_H_

#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// A warp works in squares of this side, as two tensor core products side by side.
inline constexpr int kSquare = 16;

template <int kWarpsDown_, int kWarpsAcross_, int kSquaresDown_, int kSquaresAcross_, int kTerms_,
          int kStages_, int kBlocksAtOnce_>
struct Tile {
  static constexpr int kWarpsAcross = kWarpsAcross_;
  static constexpr int kSquaresDown = kSquaresDown_;
  static constexpr int kSquaresAcross = kSquaresAcross_;
  // The terms in a slice, and the slices that shared memory holds.
  static constexpr int kTerms = kTerms_;
  static constexpr int kStages = kStages_;
  // How many blocks a multiprocessor should have the registers for.
  static constexpr int kBlocksAtOnce = kBlocksAtOnce_;

  static constexpr int kThreads = kWarpsDown_ * kWarpsAcross * kWarp;
  static constexpr int kRows = kWarpsDown_ * kSquaresDown * kSquare;
  static constexpr int kColumns = kWarpsAcross * kSquaresAcross * kSquare;
  // A slice has a line for each row, and then for each column. The padding puts eight neighbouring
  // lines in different banks.
  static constexpr int kLineFloats = kTerms + kQuad;
  static constexpr int kSliceFloats = (kRows + kColumns) * kLineFloats;
  static constexpr int kSharedBytes = kStages * kSliceFloats * sizeof(float);
};

// Calls `visit(tile, cost in float32, cost in TF32)` for each. A cost is the time for an element of
// the tile, relative to the others.
template <class Visit>
void ForEachTile(const Visit& visit) {
  visit(Tile<2, 4, 4, 2, 16, 3, 2>(), 1, 1);
  visit(Tile<4, 2, 2, 3, 16, 3, 2>(), 1.05, 1.1);
  visit(Tile<2, 2, 4, 2, 16, 3, 3>(), 1.05, 1.15);
  visit(Tile<4, 1, 2, 3, 16, 3, 4>(), 1.15, 1.35);
  visit(Tile<4, 1, 2, 2, 16, 3, 5>(), 1.3, 1.7);
  visit(Tile<2, 2, 2, 2, 32, 3, 4>(), 1.3, 1.5);
  visit(Tile<2, 2, 1, 1, 32, 4, 4>(), 2.2, 3);
}

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILES_H_
