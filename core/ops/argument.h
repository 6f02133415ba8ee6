#ifndef SKIFF_CORE_OPS_ARGUMENT_H_
#define SKIFF_CORE_OPS_ARGUMENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "skiff/data_type.h"
#include "skiff/scalar.h"

namespace skiff {

// The index of a tensor in a graph.
using ValueId = int32_t;
using ValueList = absl::InlinedVector<ValueId, 2>;

using Ints = std::vector<int64_t>;
using Floats = std::vector<double>;
using Strings = std::vector<std::string>;

// One of the values that a string attribute allows.
struct Enumerator {
  // Its value in the generated enum.
  int index;
  std::string_view name;
};

// What an op is given for an input or an attribute, and what an expression evaluates to.
// std::monostate is "none". A ValueList stands for tensors of the graph at hand.
using Argument = std::variant<std::monostate, bool, int64_t, double, std::string, DataType,
                              Enumerator, Ints, Floats, Strings, ValueList>;

inline bool IsNone(const Argument& argument) {
  return std::holds_alternative<std::monostate>(argument);
}

// False for none, for zero, and for whatever is empty.
bool IsTruthy(const Argument& argument);

// A bool, an integer or a real number.
std::optional<Scalar> AsNumber(const Argument& argument);

// An attribute as an element-wise formula receives it: an enumerator is its index.
Scalar FormulaValue(const Argument& argument);

// A string, or the name of an enumerator or a dtype.
std::optional<std::string_view> AsText(const Argument& argument);

// The length of a list of any kind.
std::optional<int64_t> LengthOf(const Argument& argument);

// The expression that evaluates to `argument`. Tensors, which have none, give "a tensor".
std::string ToString(const Argument& argument);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_ARGUMENT_H_
