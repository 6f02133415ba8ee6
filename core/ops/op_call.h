// One execution of one op, before the generated structs give its parts their names.
#ifndef SKIFF_CORE_OPS_OP_CALL_H_
#define SKIFF_CORE_OPS_OP_CALL_H_

#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

class CpuContext;
class PackedWeights;

using FloatList = absl::Span<const double>;
using StringList = absl::Span<const std::string>;

// The value of a SCALARS attribute.
class ScalarList {
 public:
  explicit ScalarList(const Argument& list) : list_(list) {}

  int64_t size() const { return LengthOf(list_).value_or(0); }
  Scalar operator[](int64_t index) const {
    if (const auto* ints = std::get_if<Ints>(&list_)) return (*ints)[index];
    return std::get<Floats>(list_)[index];
  }

 private:
  const Argument& list_;
};

// What a function that packs gives. Null if the inputs gain nothing from packing: the kernel then
// reads them as they are.
using PackResult = absl::StatusOr<std::unique_ptr<const PackedWeights>>;

struct OpCall {
  // One list for each input and output of the schema; empty for an optional input that is absent.
  absl::Span<const TensorList> inputs;
  // The attributes have been checked, and none of them is a tensor.
  absl::Span<const Argument> attrs;
  absl::Span<const MutableTensorList> outputs;
  // If not null, the inputs that went into it have their shapes but may have no data.
  const PackedWeights* packed = nullptr;

  const TensorView* optional_input(int index) const {
    return inputs[index].empty() ? nullptr : inputs[index].data();
  }

  template <class T>
  T attr(int index) const {
    const Argument& value = attrs[index];
    if constexpr (std::is_same_v<T, Scalar>) {
      return AsNumber(value).value_or(0);
    } else if constexpr (std::is_same_v<T, IntList>) {
      return std::get<Ints>(value);
    } else if constexpr (std::is_same_v<T, FloatList>) {
      return std::get<Floats>(value);
    } else if constexpr (std::is_same_v<T, StringList>) {
      return std::get<Strings>(value);
    } else if constexpr (std::is_same_v<T, ScalarList>) {
      return ScalarList(value);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      return std::get<std::string>(value);
    } else if constexpr (std::is_enum_v<T> && !std::is_same_v<T, DataType>) {
      return static_cast<T>(std::get<Enumerator>(value).index);
    } else {
      return std::get<T>(value);
    }
  }

  template <class T>
  std::optional<T> optional_attr(int index) const {
    return IsNone(attrs[index]) ? std::nullopt : std::optional<T>(attr<T>(index));
  }
};

// Checks the inputs' ranks and shapes, and gives the outputs theirs unless the op's kernel does.
absl::Status InferShapes(const OpSpec& op, const OpCall& call);

// For generated code: gives `output` the shape that a rule returned.
absl::Status SetShape(MutableTensorView& output, absl::StatusOr<Shape> shape);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_OP_CALL_H_
