#ifndef SKIFF_CALL_H_
#define SKIFF_CALL_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "skiff/export.h"
#include "skiff/scalar.h"
#include "skiff/tensor.h"

namespace skiff {

// The value of an input or an attribute. An enum is given by its name in the op reference, and
// std::monostate leaves the parameter out.
using OpArgument =
    std::variant<std::monostate, Tensor, std::vector<Tensor>, bool, int64_t, double, std::string,
                 DataType, std::vector<int64_t>, std::vector<double>, std::vector<std::string>>;

// An op's inputs and attributes, by name.
using OpArguments = std::map<std::string, OpArgument, std::less<>>;

// Runs an op that is known only at run time; "skiff/ops.h" has a typed function for each op.
// Returns the outputs in order, with the members of a list in line. Throws kNotFound if there is no
// such op, and kInvalidArgument if the arguments do not suit it.
SKIFF_API std::vector<Tensor> CallOp(std::string_view name, const OpArguments& arguments);

// The same, with a list of tensors for each of the op's outputs.
SKIFF_API std::vector<std::vector<Tensor>> CallOpGrouped(std::string_view name,
                                                         const OpArguments& arguments);

// For generated code: the argument that a parameter of a typed function stands for.
SKIFF_API OpArgument ToOpArgument(Scalar number);
SKIFF_API OpArgument ToOpArgument(const std::vector<Scalar>& numbers);

template <class T>
OpArgument ToOpArgument(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(NameOf(value));
  } else {
    return value;
  }
}

template <class T>
OpArgument ToOpArgument(const std::optional<T>& value) {
  return value ? ToOpArgument(*value) : OpArgument();
}

}  // namespace skiff

#endif  // SKIFF_CALL_H_
