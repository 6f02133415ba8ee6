#include <algorithm>
#include <limits>
#include <vector>

#include "core/backends/cuda/driver/grids.h"
#include "core/backends/cuda/driver/tiled_product.h"

namespace skiff::cuda {
namespace {

struct TileChoice {
  template <class Tile>
  static TileChoice Of(double float32_cost, double tf32_cost) {
    // Every card has this much for a block.
    static_assert(Tile::kSharedBytes <= 64 << 10);
    return {{reinterpret_cast<const void*>(MultiplyTiles<Tile, false>),
             reinterpret_cast<const void*>(MultiplyTiles<Tile, true>)},
            {float32_cost, tf32_cost},
            Tile::kRows,
            Tile::kColumns,
            Tile::kThreads,
            Tile::kSharedBytes};
  }

  // These two are for float32, and for TF32.
  const void* functions[2];
  double costs[2];
  int rows;
  int columns;
  unsigned threads;
  unsigned shared_bytes;
};

const std::vector<TileChoice>& Choices() {
  static const auto* const choices = [] {
    auto* all = new std::vector<TileChoice>();
    ForEachTile([&]<class Tile>(Tile, double float32_cost, double tf32_cost) {
      all->push_back(TileChoice::Of<Tile>(float32_cost, tf32_cost));
    });
    return all;
  }();
  return *choices;
}

}  // namespace

Grid GridOfProduct(const Product& product, int64_t count, const CardTraits& card) {
  const bool in_tf32 = product.allow_tf32 && card.has_tf32();
  Grid best{};
  double least = std::numeric_limits<double>::infinity();
  for (const TileChoice& tile : Choices()) {
    const int64_t blocks =
        ((product.rows - 1) / tile.rows + 1) * ((product.columns - 1) / tile.columns + 1) * count;
    const auto rounds = static_cast<double>((blocks - 1) / card.multiprocessors + 1);
    // The first round has nothing to overlap with its waits for memory.
    const double cost = (rounds + 1) * tile.rows * tile.columns * tile.costs[in_tf32];
    if (cost >= least) continue;
    least = cost;
    // CUDA refuses a grid of 2^31 blocks or more.
    best = {tile.functions[in_tf32], static_cast<unsigned>(std::min<int64_t>(blocks, UINT32_MAX)),
            tile.threads, tile.shared_bytes};
  }
  return best;
}

cudaError_t PrepareProducts() {
  constexpr unsigned kUnasked = 48 << 10;
  for (const TileChoice& tile : Choices()) {
    for (const void* function : tile.functions) {
      if (tile.shared_bytes <= kUnasked) continue;
      const cudaError_t error = cudaFuncSetAttribute(
          function, cudaFuncAttributeMaxDynamicSharedMemorySize, tile.shared_bytes);
      if (error != cudaSuccess) return error;
    }
  }
  return cudaSuccess;
}

}  // namespace skiff::cuda
