// Kernels that move elements of any dtype, which they know only by their width in bytes.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_

#include "core/backends/common/padding.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// Calls `visit` with a zero of that many bytes.
template <class Visit>
SKIFF_HOST_DEVICE void VisitElement(int width, const Visit& visit) {
  if (width == 4) return visit(uint32_t{});
  if (width == 16) return visit(Lanes<4, uint32_t>{});
  if (width == 8) return visit(uint64_t{});
  if (width == 2) return visit(uint16_t{});
  visit(uint8_t{});
}

// The tensors between which a kernel moves elements.
struct Move {
  static constexpr int64_t kNowhere = -1;

  // The element from kNowhere is zero.
  SKIFF_HOST_DEVICE void operator()(int64_t from_index, int64_t to_index) const {
    VisitElement(width, [&]<class T>(const T& zero) {
      static_cast<T*>(to)[to_index] =
          from_index == kNowhere ? zero : static_cast<const T*>(from)[from_index];
    });
  }

  int width;
  const void* from;
  void* to;
};

struct CopyStrided {
  // The view of the op `tile` has two axes for each of a tensor's.
  using Axes = Walk<2, 2 * kMostAxes>;

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto offsets = walk.At(index);
    VisitElement(move.width, [&]<class T>(const T&) {
      static_cast<T*>(move.to)[offsets.of[1]] = static_cast<const T*>(move.from)[offsets.of[0]];
    });
  }

  Axes walk;
  Move move;
};

struct Fill {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const { out[index] = value; }

  float value;
  float* out;
};

struct Pad {
  struct Axis {
    int64_t size;
    int64_t before;
    Divisor out_size;
  };

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t offset = 0;
    int64_t stride = 1;
    int64_t rest = index;
    for (int i = rank - 1; i >= 0; stride *= axes[i--].size) {
      const Axis& axis = axes[i];
      const int64_t source = PaddedSource(axis.out_size.Take(rest) - axis.before, axis.size, mode);
      if (source == kInBorder) return Move{move.width, &border, move.to}(0, index);
      offset += source * stride;
    }
    move(offset, index);
  }

  int rank;
  Axis axes[kMostAxes];
  PadMode mode;
  // Its first bytes are the element of a constant border.
  uint64_t border;
  Move move;
};

// Keeps the elements of each matrix whose column, less their row, is within bounds.
struct KeepDiagonals {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t rest = index;
    const int64_t column = columns.Take(rest);
    const int64_t diagonal = column - rows.Take(rest);
    move(diagonal >= first && diagonal <= last ? index : Move::kNowhere, index);
  }

  Divisor rows;
  Divisor columns;
  int64_t first;
  int64_t last;
  Move move;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_MOVEMENT_H_
