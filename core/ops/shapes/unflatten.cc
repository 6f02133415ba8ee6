#include "core/base/arithmetic.h"
#include "core/base/status.h"
#include "generated/args/shape.h"

namespace skiff {

absl::Status UnflattenShape(const UnflattenArgs& args) {
  if (args.x.rank() == 0) return InvalidArgument("a 0-D tensor has no axis to split");
  SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(args.axis, args.x.rank()));
  const int64_t size = args.x.dim(axis);
  const int64_t outer = args.sizes[0];
  const int64_t inner = args.sizes[1] == -1 && outer > 0 ? size / outer : args.sizes[1];
  if (outer < 0 || inner < 0 || SaturatingProduct({outer, inner}) != size) {
    return InvalidArgument("axis ", axis, " of ", ToString(args.x.shape()),
                           " cannot be split into ", ToString(args.sizes));
  }
  Shape shape = args.x.shape();
  shape[axis] = inner;
  shape.insert(shape.begin() + axis, outer);
  return SetShape(args.out, shape);
}

}  // namespace skiff
