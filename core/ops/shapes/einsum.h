#ifndef SKIFF_CORE_OPS_SHAPES_EINSUM_H_
#define SKIFF_CORE_OPS_SHAPES_EINSUM_H_

#include <array>
#include <vector>

#include "generated/args/linalg.h"

namespace skiff {

// An equation applied to operands. A label is a number for a letter, or for an axis of the
// ellipsis.
struct Equation {
  static constexpr int kLabelCount = kMaxRank + 2 * 26;
  // The label of each axis of a tensor.
  using Labels = absl::InlinedVector<int, kMaxRank>;

  std::vector<Labels> operands;
  Labels result;
  // The size of each label's axis, after broadcasting.
  std::array<int64_t, kLabelCount> sizes;
};

absl::StatusOr<Equation> EquationOf(const EinsumArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_EINSUM_H_
