#ifndef SKIFF_CORE_TENSOR_SHAPE_H_
#define SKIFF_CORE_TENSOR_SHAPE_H_

#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace skiff {

inline constexpr int kMaxRank = 9;

// Far more than fits in memory, and small enough that sizes in bytes, and sums of a few of them,
// cannot overflow.
inline constexpr int64_t kMaxElements = int64_t{1} << 48;

using Shape = absl::InlinedVector<int64_t, 6>;
using IntList = absl::Span<const int64_t>;

// Fails on a negative size, more than kMaxRank dimensions, or sizes other than zero that multiply
// to more than kMaxElements. The shape of every tensor has passed this check.
absl::Status CheckShape(IntList shape);

// The product of the sizes of a checked shape, or of a part of one.
inline int64_t ElementCount(IntList shape) {
  int64_t count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

// The distance in elements between neighbours along each axis of a row-major tensor.
Shape RowMajorStrides(IntList shape);

// "[1, 3, 48, 320]".
std::string ToString(IntList list);

// Turns an axis in [-rank, rank) into one in [0, rank). As in Paddle, a 0-D tensor has an axis 0.
absl::StatusOr<int> CheckedAxis(int64_t axis, int rank);

// The same, for an axis that has been checked.
inline int WrappedAxis(int64_t axis, int rank) {
  return static_cast<int>(axis < 0 && rank > 0 ? axis + rank : std::max<int64_t>(axis, 0));
}

// A shape seen as three dimensions: those before an axis, the axis, and those after it.
struct AxisSplit {
  int64_t outer = 1;
  int64_t size = 1;
  int64_t inner = 1;
};
AxisSplit SplitAtAxis(IntList shape, int64_t checked_axis);

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_SHAPE_H_
