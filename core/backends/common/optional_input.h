#ifndef SKIFF_CORE_BACKENDS_COMMON_OPTIONAL_INPUT_H_
#define SKIFF_CORE_BACKENDS_COMMON_OPTIONAL_INPUT_H_

#include <cstdint>

#include "core/tensor/tensor_view.h"

namespace skiff {

// The elements of an optional float32 input from `offset` on, or null if it is absent.
inline const float* OptionalFloats(const TensorView* input, int64_t offset = 0) {
  return input != nullptr ? input->data<float>() + offset : nullptr;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_OPTIONAL_INPUT_H_
