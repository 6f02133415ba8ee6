#include "generated/args/creation.h"
#include "core/base/status.h"

namespace skiff {

absl::Status FullShape(const FullArgs& args) {
  return SetShape(args.out, Shape(args.shape.begin(), args.shape.end()));
}

absl::Status FullIntArrayShape(const FullIntArrayArgs& args) {
  return SetShape(args.out, Shape{std::ssize(args.value)});
}

absl::Status FullBatchSizeLikeShape(const FullBatchSizeLikeArgs& args) {
  Shape shape(args.shape.begin(), args.shape.end());
  if (shape.empty() || args.x.rank() == 0) return InvalidArgument("a 0-D tensor has no batch size");
  SKIFF_ASSIGN_OR_RETURN(const int from, CheckedAxis(args.input_dim_idx, args.x.rank()));
  SKIFF_ASSIGN_OR_RETURN(const int to,
                         CheckedAxis(args.output_dim_idx, static_cast<int>(shape.size())));
  shape[to] = args.x.dim(from);
  return SetShape(args.out, shape);
}

}  // namespace skiff
