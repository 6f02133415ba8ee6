#include "generated/args/search.h"
#include "core/base/status.h"

namespace skiff {

absl::Status ArgmaxShape(const ArgmaxArgs& args) {
  Shape shape = args.x.shape();
  int64_t candidates = args.x.size();
  if (args.flatten || shape.empty()) {
    shape.assign(args.keepdims ? shape.size() : 0, 1);
  } else {
    SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(args.axis, args.x.rank()));
    candidates = std::exchange(shape[axis], 1);
    if (!args.keepdims) shape.erase(shape.begin() + axis);
  }
  if (candidates == 0) return InvalidArgument("there is no largest of no elements");
  return SetShape(args.out, shape);
}

}  // namespace skiff
