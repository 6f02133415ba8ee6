#include "generated/args/normalization.h"
#include "core/base/status.h"

namespace skiff {

absl::Status LayerNormShape(const LayerNormArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(args.begin_norm_axis, args.x.rank()));
  const int64_t length = ElementCount(IntList(args.x.shape()).subspan(axis));
  for (const TensorView* vector : {args.scale, args.bias}) {
    if (vector != nullptr && vector->size() != length) {
      return InvalidArgument("the scale and the bias must have ", length, " elements");
    }
  }
  return SetShape(args.out, args.x.shape());
}

}  // namespace skiff
