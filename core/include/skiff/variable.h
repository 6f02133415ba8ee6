#ifndef SKIFF_VARIABLE_H_
#define SKIFF_VARIABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "skiff/tensor.h"

namespace skiff {

// The id of each token. Tokens are UTF-8.
using Vocabulary = std::map<std::string, int32_t>;

// What a weights file holds.
using Variable = std::variant<Tensor, Vocabulary>;

}  // namespace skiff

#endif  // SKIFF_VARIABLE_H_
