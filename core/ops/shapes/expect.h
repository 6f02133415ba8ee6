#ifndef SKIFF_CORE_OPS_SHAPES_EXPECT_H_
#define SKIFF_CORE_OPS_SHAPES_EXPECT_H_

#include <string_view>

#include "core/base/status.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// Fails, calling the tensor `what`, unless it has `shape`.
inline absl::Status ExpectShape(const TensorView& tensor, const Shape& shape,
                                std::string_view what) {
  if (tensor.shape() == shape) return absl::OkStatus();
  return InvalidArgument(what, " has shape ", ToString(tensor.shape()), ", not ", ToString(shape));
}

// The same for an optional input, which may be absent.
inline absl::Status ExpectShape(const TensorView* tensor, const Shape& shape,
                                std::string_view what) {
  return tensor != nullptr ? ExpectShape(*tensor, shape, what) : absl::OkStatus();
}

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_EXPECT_H_
