// cuda::Product on a card. A block takes a tile of the result, and brings slices of its operands'
// terms to shared memory, a few slices ahead of the arithmetic. A convolution's patches are
// gathered on the way, and the ending is applied in registers, so nothing else passes through
// memory.
//
// Every shape of tile adds the terms in the same order, and so gives the same bits.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILED_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILED_PRODUCT_H_

#include "core/backends/cuda/device/product.h"
#include "core/backends/cuda/driver/instructions.h"
#include "core/backends/cuda/driver/tiles.h"

namespace skiff::cuda {

// A thread's share in filling slices: the same four terms of a few lines of each operand. Lines
// past an operand's end repeat its last, and their sums are dropped.
template <class Tile>
class SliceLoader {
 public:
  __device__ SliceLoader(const Product& product, const Product::Item& item, int64_t first_row,
                         int first_column)
      : product_(product), end_term_(item.end_term) {
    SKIFF_UNROLL
    for (int i = 0; i < kLeftLines; ++i) {
      rows_[i] = product.RowOfLeft(std::min(first_row + Line(i), product.rows - 1));
      lefts_[i] = item.left + rows_[i].offset;
    }
    SKIFF_UNROLL
    for (int i = 0; i < kRightLines; ++i) {
      // A tensor core gives a lane columns 0, 1, 8 and 9 of a square. In this order, those are four
      // neighbours in the result.
      const int line = Line(i);
      const int column = first_column + (line & ~14) + (line & 6) * 2 + (line & 8) / 4;
      rights_[i] =
          item.right + std::min<int64_t>(column, product.columns - 1) * product.right.line_stride;
    }
  }

  __device__ void Start(int first_term, float* slice) const {
    const int within = threadIdx.x % kQuadsInLine * kQuad;
    float* left = slice + Line(0) * Tile::kLineFloats + within;
    float* right = left + Tile::kRows * Tile::kLineFloats;
    const int term = first_term + within;
    if (product_.left_has_quads) {
      StartLeft<kQuad>(term, left);
    } else {
      SKIFF_DO_NOT_UNROLL
      for (int i = 0; i < kQuad; ++i) StartLeft<1>(term + i, left + i);
    }
    if (product_.right_has_quads) {
      StartRight<kQuad>(term, right);
    } else {
      SKIFF_DO_NOT_UNROLL
      for (int i = 0; i < kQuad; ++i) StartRight<1>(term + i, right + i);
    }
  }

 private:
  static constexpr int kQuadsInLine = Tile::kTerms / kQuad;
  static constexpr int kLineStep = Tile::kThreads / kQuadsInLine;
  static constexpr int kLeftLines = (Tile::kRows - 1) / kLineStep + 1;
  static constexpr int kRightLines = (Tile::kColumns - 1) / kLineStep + 1;

  __device__ static int Line(int i) { return threadIdx.x / kQuadsInLine + i * kLineStep; }
  __device__ static bool IsAmong(int i, int lines) {
    return (i + 1) * kLineStep <= lines || Line(i) < lines;
  }
  __device__ int TermsFrom(int term, int most) const {
    return std::max(std::min(end_term_ - term, most), 0);
  }

  template <int kCount>
  __device__ void StartLeft(int first, float* to) const {
    const Product::Step term = product_.TermOfLeft(first);
    const int count = TermsFrom(first, kCount);
    SKIFF_UNROLL
    for (int i = 0; i < kLeftLines; ++i) {
      if (!IsAmong(i, Tile::kRows)) break;
      StartCopy<kCount>(to + i * kLineStep * Tile::kLineFloats, lefts_[i] + term.offset,
                        product_.IsInside(rows_[i], term) ? count : 0);
    }
  }

  template <int kCount>
  __device__ void StartRight(int first, float* to) const {
    const int64_t offset = kCount == 1 ? first * product_.right.term_stride : first;
    SKIFF_UNROLL
    for (int i = 0; i < kRightLines; ++i) {
      if (!IsAmong(i, Tile::kColumns)) break;
      StartCopy<kCount>(to + i * kLineStep * Tile::kLineFloats, rights_[i] + offset,
                        TermsFrom(first, kCount));
    }
  }

  const Product& product_;
  int end_term_;
  Product::Step rows_[kLeftLines];
  const float* lefts_[kLeftLines];
  const float* rights_[kRightLines];
};

// A thread's sums. In each of its warp's squares, lane i has columns 4 * (i % 4) and the next
// three, of rows i / 4 and i / 4 + 8.
template <class Tile>
class Sums {
 public:
  __device__ static int warp_row() {
    return threadIdx.x / kWarp / Tile::kWarpsAcross * Tile::kSquaresDown * kSquare;
  }
  __device__ static int warp_column() {
    return threadIdx.x / kWarp % Tile::kWarpsAcross * Tile::kSquaresAcross * kSquare;
  }

  __device__ void AddInFloat32(const float* slice) {
    const float* left = LineOf(slice, warp_row() + lane() / 4);
    const float* right = LineOf(slice, Tile::kRows + warp_column() + lane() % 4 * 2);
    SKIFF_DO_NOT_UNROLL
    for (int term = 0; term < Tile::kTerms; term += kQuad) {
      Quad columns[Tile::kSquaresAcross * kQuad];
      SKIFF_UNROLL
      for (int j = 0; j < Tile::kSquaresAcross * kQuad; ++j)
        columns[j] = Quad::At(LineOf(right, j / 2 * 8 + j % 2) + term);
      SKIFF_UNROLL
      for (int i = 0; i < kRowCount; ++i) {
        const Quad row = Quad::At(LineOf(left, 8 * i) + term);
        SKIFF_UNROLL
        for (int k = 0; k < kQuad; ++k) {
          SKIFF_UNROLL
          for (int j = 0; j < Tile::kSquaresAcross * kQuad; ++j)
            of_[i][j / kQuad].of[j % kQuad] += row.of[k] * columns[j].of[k];
        }
      }
    }
  }

  __device__ void AddInTf32(const float* slice) {
    const float* left = LineOf(slice, warp_row() + lane() % 16) + lane() / 16 * kQuad;
    const float* right = LineOf(slice, Tile::kRows + warp_column() + lane() % 8 + lane() / 16 * 8) +
                         lane() / 8 % 2 * kQuad;
    const auto load = [](const float* row, uint32_t (&rounded)[4]) {
      float blocks[4];
      LoadBlocks(row, blocks);
      for (int i = 0; i < 4; ++i) rounded[i] = AsTf32(blocks[i]);
    };
#ifdef SKIFF_X_HALF
    const auto load2 = [](const float* row, uint32_t (&packed)[4]) {
      float a[4], b[4];
      LoadBlocks(row, a);
      LoadBlocks(row + 8, b);
      for (int i = 0; i < 4; ++i)
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(packed[i]) : "f"(b[i]), "f"(a[i]));
    };
    SKIFF_UNROLL
    for (int term = 0; term < Tile::kTerms; term += 16) {
      uint32_t columns[Tile::kSquaresAcross][4];
      SKIFF_UNROLL
      for (int j = 0; j < Tile::kSquaresAcross; ++j)
        load2(LineOf(right, j * kSquare) + term, columns[j]);
      SKIFF_UNROLL
      for (int i = 0; i < Tile::kSquaresDown; ++i) {
        uint32_t rows[4];
        load2(LineOf(left, i * kSquare) + term, rows);
        SKIFF_UNROLL
        for (int j = 0; j < Tile::kSquaresAcross; ++j) {
          float* top = of_[2 * i][j].of;
          float* bottom = of_[2 * i + 1][j].of;
          for (int k = 0; k < 4; k += 2)
            asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                : "+f"(top[k]), "+f"(top[k + 1]), "+f"(bottom[k]), "+f"(bottom[k + 1])
                : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(columns[j][k]),
                  "r"(columns[j][k + 1]));
        }
      }
    }
    return;
#endif
    SKIFF_UNROLL
    for (int term = 0; term < Tile::kTerms; term += 8) {
      uint32_t columns[Tile::kSquaresAcross][4];
      SKIFF_UNROLL
      for (int j = 0; j < Tile::kSquaresAcross; ++j)
        load(LineOf(right, j * kSquare) + term, columns[j]);
      SKIFF_UNROLL
      for (int i = 0; i < Tile::kSquaresDown; ++i) {
        uint32_t rows[4];
        load(LineOf(left, i * kSquare) + term, rows);
        SKIFF_UNROLL
        for (int j = 0; j < Tile::kSquaresAcross; ++j) {
          float (&top)[kQuad] = of_[2 * i][j].of;
          float (&bottom)[kQuad] = of_[2 * i + 1][j].of;
          MultiplyTf32(rows, columns[j][0], columns[j][1], top[0], top[1], bottom[0], bottom[1]);
          MultiplyTf32(rows, columns[j][2], columns[j][3], top[2], top[3], bottom[2], bottom[3]);
        }
      }
    }
  }

  // Applies the ending, and writes the sums that lie within the result.
  __device__ void Store(const Product& product, const Product::Item& item, int64_t first_row,
                        int first_column) {
    const int64_t row = first_row + warp_row() + lane() / 4;
    const auto rows_left = static_cast<int>(std::min<int64_t>(product.rows - row, Tile::kRows));
    const Ending& ending = product.ending;
    SKIFF_UNROLL
    for (int j = 0; j < Tile::kSquaresAcross; ++j) {
      const int column = first_column + warp_column() + j * kSquare + lane() % 4 * kQuad;
      const Stretch stretch{product.out_alignment, static_cast<int>(product.columns) - column};
      if (stretch.count <= 0) break;
      const int64_t channel = item.first_channel + column;
      const int64_t offset = item.out_offset + row * product.out_row_stride + column;
      const Quad gain = ending.gain != nullptr ? stretch.At(ending.gain + channel) : Quad::All(1);
      const Quad bias = ending.bias != nullptr ? stretch.At(ending.bias + channel) : Quad::All(0);
      // All the loads come before any store, or each would wait for the last.
      SKIFF_UNROLL
      for (int i = 0; i < kRowCount; ++i) {
        Quad values = bias;
        values.AddProduct(of_[i][j], gain);
        if (ending.residual != nullptr && 8 * i < rows_left) {
          values.AddProduct(stretch.At(ending.residual + offset + 8 * i * product.out_row_stride),
                            Quad::All(1));
        }
        of_[i][j] = values;
      }
      SKIFF_UNROLL
      for (int i = 0; i < kRowCount; ++i) {
        if (8 * i >= rows_left) break;
        stretch.Store(ending.Bend(of_[i][j]),
                      product.out + offset + 8 * i * product.out_row_stride);
      }
    }
  }

 private:
  using Quad = Lanes<kQuad>;
  static constexpr int kRowCount = 2 * Tile::kSquaresDown;

  // Reads and writes the first `count` lanes of a quad, or all four, as alignment allows.
  struct Stretch {
    __device__ Quad At(const float* first) const {
      if (alignment == kQuad) return Quad::At(first);
      Quad values;
      for (int i = 0; i < kQuad; ++i) values.of[i] = i < count ? first[i] : 0;
      return values;
    }
    __device__ void Store(const Quad& values, float* first) const {
      if (alignment == kQuad) return values.Store(first);
      for (int i = 0; i < kQuad; i += 2) {
        if (alignment == 2) {
          if (i < count) Lanes<2>{values.of[i], values.of[i + 1]}.Store(first + i);
          continue;
        }
        if (i < count) first[i] = values.of[i];
        if (i + 1 < count) first[i + 1] = values.of[i + 1];
      }
    }

    int alignment;
    int count;
  };

  __device__ static int lane() { return threadIdx.x % kWarp; }
  __device__ static const float* LineOf(const float* first, int line) {
    return first + line * Tile::kLineFloats;
  }

  Quad of_[kRowCount][Tile::kSquaresAcross] = {};
};

// Blocks go across the result before they go down, so a row's terms come from memory only once.
template <class Tile, bool kInTf32>
__global__ void __launch_bounds__(Tile::kThreads, Tile::kBlocksAtOnce)
    MultiplyTiles(const __grid_constant__ Product product, int64_t /*count*/) {
  float* const slices = SharedMemory();
  const auto across = static_cast<unsigned>((product.columns - 1) / Tile::kColumns + 1);
  const auto down = static_cast<unsigned>((product.rows - 1) / Tile::kRows + 1);
  const int first_column = blockIdx.x % across * Tile::kColumns;
  const int64_t first_row = int64_t{blockIdx.x / across % down} * Tile::kRows;
  const Product::Item item = product.ItemAt(blockIdx.x / across / down);
  const SliceLoader<Tile> loader(product, item, first_row, first_column);
  AwaitKernelAhead();

  int next_term = item.first_term;
  const auto load_into = [&](int stage) {
    if (next_term < item.end_term) loader.Start(next_term, slices + stage * Tile::kSliceFloats);
    next_term += Tile::kTerms;
    EndGroupOfCopies();
  };
  SKIFF_DO_NOT_UNROLL
  for (int stage = 0; stage < Tile::kStages - 1; ++stage) load_into(stage);

  Sums<Tile> sums;
  int stage = 0;
  SKIFF_DO_NOT_UNROLL
  for (int term = item.first_term; term < item.end_term; term += Tile::kTerms) {
    // After this, the slice is whole, and no warp still reads the one before it.
    AwaitCopiesBut<Tile::kStages - 2>();
    __syncthreads();
    load_into((stage == 0 ? Tile::kStages : stage) - 1);
    if constexpr (kInTf32) {
      sums.AddInTf32(slices + stage * Tile::kSliceFloats);
    } else {
      sums.AddInFloat32(slices + stage * Tile::kSliceFloats);
    }
    stage = stage + 1 == Tile::kStages ? 0 : stage + 1;
  }
  sums.Store(product, item, first_row, first_column);
}

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_TILED_PRODUCT_H_
