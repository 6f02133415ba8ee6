#include "generated/args/math.h"
#include "core/base/status.h"
#include "core/ops/shapes/rules.h"
#include "generated/args/logic.h"
#include "generated/args/reduction.h"

namespace skiff {
namespace {

absl::Status SetScanned(const auto& args) {
  if (args.flatten) return SetShape(args.out, Shape{args.x.size()});
  return SetShape(args.out, shapes::SameWithAxis(args.x, args.axis));
}

}  // namespace

absl::Status AddNShape(const AddNArgs& args) {
  for (const TensorView& x : args.x) {
    if (x.shape() != args.x[0].shape()) return InvalidArgument("the shapes must be equal");
  }
  return SetShape(args.out, args.x[0].shape());
}

// An output starts out 0-D.
absl::Status EqualAllShape(const EqualAllArgs&) { return absl::OkStatus(); }

absl::Status CumsumShape(const CumsumArgs& args) { return SetScanned(args); }
absl::Status LogcumsumexpShape(const LogcumsumexpArgs& args) { return SetScanned(args); }

}  // namespace skiff
