#ifndef SKIFF_BINDINGS_API_TENSOR_H_
#define SKIFF_BINDINGS_API_TENSOR_H_

#include "bindings/types.h"

namespace skiff::bindings {

Tensor AllocateTensor(DataType dtype, Ints shape, std::string device);
Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape);
// No result and no graph keeps a reference to the tensor's memory.
Tensor WrapTensor(DataType dtype, PinnedBytes memory, bool read_only, Ints shape);
Tensor LoadTensor(Path path);
Tensor CloneTensor(const Tensor& tensor);
Tensor CopyTensorTo(const Tensor& tensor, std::string device);
// A copy with LoD. `offsets` holds each level's in turn, and `counts` how many each has.
Tensor RaggedTensor(const Tensor& tensor, Ints counts, Ints offsets);
void SaveTensor(const Tensor& tensor, Path path);
void FreeTensor(const Tensor* tensor);

bool TensorIsSymbolic(const Tensor& tensor);
bool TensorIsReadOnly(const Tensor& tensor);
DataType TensorDataType(const Tensor& tensor);
Ints TensorShape(const Tensor& tensor);
int TensorLodLevel(const Tensor& tensor);
Ints TensorOffsets(const Tensor& tensor, int level);
int64_t TensorSize(const Tensor& tensor);
std::string TensorDevice(const Tensor& tensor);
std::string TensorText(const Tensor& tensor);
// Valid only while the caller holds `tensor`, and not to be written if that is read-only. Throws if
// it is more than a buffer can span.
ByteView TensorBytes(const Tensor& tensor);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_TENSOR_H_
