// What an ONNX file says of its tensors.
#ifndef SKIFF_CORE_FORMATS_ONNX_TYPES_H_
#define SKIFF_CORE_FORMATS_ONNX_TYPES_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "schema/onnx_model.pb.h"
#include "skiff/records.h"

namespace skiff::onnx {

// One of ONNX's dtypes.
struct ElementType {
  const char* name;
  // The dtype of Skiff's that it is, or else that holds all its values; none if there is neither.
  std::optional<DataType> dtype = {};
  // Set only in the second case.
  int narrow_bits = 0;
  bool is_signed = false;
};

absl::StatusOr<ElementType> ElementTypeOf(int64_t code);

// Fails, naming the dtype, unless Skiff has that very one.
absl::StatusOr<DataType> DataTypeOf(int64_t code);

// Older files list each weight among the inputs too. These are the others.
std::vector<const Variable*> InputsOf(const Program& program);

// Symbolic sizes are -1.
absl::StatusOr<TensorInfo> InfoOf(const Variable& variable);
// The dtype may be wider than the stored one.
absl::StatusOr<TensorInfo> InfoOf(const Tensor& tensor);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_TYPES_H_
