#include "core/formats/onnx/types.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/tensor/shape.h"

namespace skiff::onnx {
namespace {

using enum DataType;

// By their numbers, from 1.
constexpr ElementType kElementTypes[] = {
    {"float32", kFloat32},
    {"uint8", kUint8},
    {"int8", kInt8},
    {"uint16", kInt32, 16},
    {"int16", kInt16},
    {"int32", kInt32},
    {"int64", kInt64},
    {"string"},
    {"bool", kBool},
    {"float16", kFloat16},
    {"float64", kFloat64},
    {"uint32"},
    {"uint64"},
    {"complex64"},
    {"complex128"},
    {"bfloat16", kBfloat16},
    {"float8e4m3fn"},
    {"float8e4m3fnuz"},
    {"float8e5m2"},
    {"float8e5m2fnuz"},
    {"uint4", kUint8, 4},
    {"int4", kInt8, 4, true},
    {"float4e2m1"},
    {"float8e8m0"},
    {"uint2", kUint8, 2},
    {"int2", kInt8, 2, true},
};

absl::Status Lacking(const ElementType& type) {
  return Unimplemented("Skiff has no dtype ", type.name);
}

}  // namespace

absl::StatusOr<ElementType> ElementTypeOf(int64_t code) {
  if (code >= 1 && code <= std::ssize(kElementTypes)) return kElementTypes[code - 1];
  return Unimplemented("Skiff has no dtype with ONNX's number ", code);
}

absl::StatusOr<DataType> DataTypeOf(int64_t code) {
  SKIFF_ASSIGN_OR_RETURN(const ElementType type, ElementTypeOf(code));
  if (!type.dtype || type.narrow_bits != 0) return Lacking(type);
  return *type.dtype;
}

std::vector<const Variable*> InputsOf(const Program& program) {
  absl::flat_hash_set<std::string_view> weights;
  for (const Tensor& weight : program.weights()) weights.insert(weight.name());
  std::vector<const Variable*> inputs;
  for (const Variable& input : program.inputs()) {
    if (!weights.contains(input.name())) inputs.push_back(&input);
  }
  return inputs;
}

absl::StatusOr<TensorInfo> InfoOf(const Variable& variable) {
  if (!variable.type().has_tensor()) {
    return Unimplemented("it is a sequence, a map, or an optional or sparse tensor, and a model ",
                         "can take and give only plain tensors");
  }
  const Variable::TensorType& type = variable.type().tensor();
  TensorInfo info{.name = variable.name(), .has_rank = type.has_shape()};
  SKIFF_ASSIGN_OR_RETURN(info.dtype, DataTypeOf(type.dtype()));
  if (type.shape().dims_size() > kMaxRank) return Unimplemented("its rank is above ", kMaxRank);
  for (const Variable::Dimension& dim : type.shape().dims()) {
    info.shape.push_back(dim.has_size() ? std::max<int64_t>(dim.size(), -1) : -1);
  }
  return info;
}

absl::StatusOr<TensorInfo> InfoOf(const Tensor& tensor) {
  SKIFF_ASSIGN_OR_RETURN(const ElementType type, ElementTypeOf(tensor.dtype()));
  if (!type.dtype) return Lacking(type);
  const absl::Status shape =
      CheckShape({tensor.dims().data(), static_cast<size_t>(tensor.dims_size())});
  if (!shape.ok()) return DataLoss(shape.message());
  return TensorInfo{.name = tensor.name(),
                    .dtype = *type.dtype,
                    .shape = {tensor.dims().begin(), tensor.dims().end()},
                    .has_rank = true};
}

}  // namespace skiff::onnx
