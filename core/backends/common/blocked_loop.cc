#include "core/backends/common/blocked_loop.h"

#include <algorithm>
#include <utility>

#include "core/base/arithmetic.h"

namespace skiff {

Shape BroadcastStrides(IntList from, IntList to) {
  Shape strides = RowMajorStrides(from);
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return strides;
}

BlockedLoop::BlockedLoop(IntList shape, absl::Span<const Shape> strides) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    PerOperand own;
    for (const Shape& operand : strides) own.push_back(operand[axis]);
    const auto continues = [&](int64_t outer, int64_t inner) {
      return outer == inner * shape[axis];
    };
    if (!axes_.empty() && std::ranges::equal(axes_.back().strides, own, continues)) {
      axes_.back() = {axes_.back().size * shape[axis], std::move(own)};
    } else {
      axes_.push_back({shape[axis], std::move(own)});
    }
  }
  if (axes_.empty()) axes_.push_back({1, PerOperand(strides.size(), 1)});
  if (axes_.size() == 1) axes_.insert(axes_.begin(), {1, PerOperand(strides.size(), 0)});
}

bool BlockedLoop::PreferRowsContiguousIn(int operand) {
  const auto last = axes_.end() - 1;
  const auto found = std::find_if(axes_.begin(), last,
                                  [&](const Axis& axis) { return axis.strides[operand] == 1; });
  if (found != last) std::rotate(found, found + 1, last);
  return found != last;
}

void BlockedLoop::Cut(int64_t most_elements, int64_t most_columns) {
  Axis& rows = axes_[axes_.size() - 2];
  Axis& columns = axes_.back();
  columns.step = std::min(columns.size, most_columns);
  rows.step = std::clamp<int64_t>(most_elements / columns.step, 1, rows.size);
  count_ = 1;
  for (Axis& axis : axes_) {
    axis.steps = DivideRoundingUp(axis.size, axis.step);
    count_ *= axis.steps;
  }
}

BlockedLoop::Block BlockedLoop::block(int64_t index) const {
  Block block{0, 0, PerOperand(axes_[0].strides.size(), 0)};
  for (size_t i = axes_.size(); i-- > 0;) {
    const Axis& axis = axes_[i];
    const int64_t position = index % axis.steps * axis.step;
    index /= axis.steps;
    for (size_t operand = 0; operand < block.offsets.size(); ++operand) {
      block.offsets[operand] += position * axis.strides[operand];
    }
    if (i + 1 == axes_.size()) block.columns = std::min(axis.step, axis.size - position);
    if (i + 2 == axes_.size()) block.rows = std::min(axis.step, axis.size - position);
  }
  return block;
}

}  // namespace skiff
