#ifndef SKIFF_CORE_BACKENDS_COMMON_BLOCKED_LOOP_H_
#define SKIFF_CORE_BACKENDS_COMMON_BLOCKED_LOOP_H_

#include "absl/container/inlined_vector.h"
#include "core/tensor/shape.h"

namespace skiff {

// The strides with which a tensor of shape `from` is read when broadcast to `to`.
Shape BroadcastStrides(IntList from, IntList to);

// A loop over a shape, in which each of several operands moves with strides of its own, cut into
// two-dimensional blocks that can run in any order. Axes that every operand walks as one are
// merged first, so that rows are as long as they can be.
class BlockedLoop {
 public:
  using PerOperand = absl::InlinedVector<int64_t, 4>;

  struct Block {
    int64_t rows;
    int64_t columns;
    // Where the block starts in each operand, counted in elements.
    PerOperand offsets;
  };

  // `shape` must have elements. `strides` has one list for each operand.
  BlockedLoop(IntList shape, absl::Span<const Shape> strides);

  // Makes the blocks' rows run along an axis on which `operand` has stride 1, if there is one
  // besides the last. Returns whether there is.
  bool PreferRowsContiguousIn(int operand);
  // Call this before count() and block().
  void Cut(int64_t most_elements, int64_t most_columns);

  int64_t rows() const { return axes_[axes_.size() - 2].size; }
  int64_t columns() const { return axes_.back().size; }
  int64_t row_stride(int operand) const { return axes_[axes_.size() - 2].strides[operand]; }
  int64_t column_stride(int operand) const { return axes_.back().strides[operand]; }

  int64_t count() const { return count_; }
  Block block(int64_t index) const;

 private:
  struct Axis {
    int64_t size;
    PerOperand strides;
    // How far a block reaches along the axis, and how many blocks cover it.
    int64_t step = 1;
    int64_t steps = size;
  };

  // There are at least two axes: a block's rows and its columns.
  absl::InlinedVector<Axis, 4> axes_;
  int64_t count_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_BLOCKED_LOOP_H_
