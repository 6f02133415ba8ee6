#include "core/ops/shapes/fourier.h"

#include <algorithm>

#include "core/base/status.h"

namespace skiff {

int64_t LengthOf(const FourierArgs& args) {
  if (args.length > 0) return std::min(args.length, kMaxElements + 1);
  const int64_t size = args.x.dim(static_cast<int>(args.axes.back()));
  return args.from_half ? 2 * (size - 1) : size;
}

absl::Status FourierShape(const FourierArgs& args) {
  const TensorView& x = args.x;
  if (x.rank() < 2 || x.dim(-1) < 1 || x.dim(-1) > 2) {
    return InvalidArgument(x.Describe(), " must end in an axis of size 1 or 2, after its signals");
  }
  if (args.axes.empty() || std::ssize(args.axes) >= x.rank()) {
    return InvalidArgument("it cannot transform the axes ", ToString(args.axes));
  }
  int last = 0;
  for (const int64_t axis : args.axes) {
    SKIFF_ASSIGN_OR_RETURN(last, CheckedAxis(axis, x.rank()));
    if (last == x.rank() - 1 || x.dim(last) == 0)
      return InvalidArgument("axis ", axis, " is no signal");
  }
  const int64_t length = LengthOf(args);
  if (length < 1) return InvalidArgument("one frequency gives no signal");
  Shape shape = x.shape();
  shape[last] = args.to_half ? length / 2 + 1 : length;
  shape.back() = args.from_half ? 1 : 2;
  return SetShape(args.out, shape);
}

}  // namespace skiff
