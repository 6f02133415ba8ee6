#ifndef SKIFF_VARIABLE_H_
#define SKIFF_VARIABLE_H_

#include <variant>

#include "skiff/tensor.h"
#include "skiff/vocabulary.h"

namespace skiff {

// What a weights file holds.
using Variable = std::variant<Tensor, Vocabulary>;

}  // namespace skiff

#endif  // SKIFF_VARIABLE_H_
