#include "generated/args/reduction.h"

#include "core/base/status.h"
#include "core/ops/shapes/rules.h"

namespace skiff {

absl::Status ReduceAsShape(const ReduceAsArgs& args) {
  if (shapes::Broadcast(args.x, args.target).value_or(Shape{-1}) != args.x.shape()) {
    return InvalidArgument("shape ", ToString(args.target.shape()), " does not broadcast to ",
                           ToString(args.x.shape()));
  }
  return SetShape(args.out, args.target.shape());
}

}  // namespace skiff
