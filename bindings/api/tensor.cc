#include "bindings/api/tensor.h"

#include <limits>
#include <utility>

#include "skiff/error.h"

namespace skiff::bindings {

Tensor AllocateTensor(DataType dtype, Ints shape, std::string device) {
  return Tensor::Allocate(dtype, shape, Place::Parse(device));
}

Tensor TensorFromBytes(DataType dtype, Bytes bytes, Ints shape) {
  return Tensor::FromBytes(dtype, bytes, shape);
}

Tensor WrapTensor(DataType dtype, PinnedBytes memory, bool read_only, Ints shape) {
  return read_only ? Tensor::WrapBytes(dtype, Bytes(memory.bytes), shape)
                   : Tensor::WrapBytes(dtype, memory.bytes, shape);
}

Tensor LoadTensor(Path path) { return Tensor::Load(path); }
Tensor CloneTensor(const Tensor& tensor) { return tensor.Clone(); }
Tensor CopyTensorTo(const Tensor& tensor, std::string device) {
  return tensor.CopyTo(Place::Parse(device));
}
void SaveTensor(const Tensor& tensor, Path path) { tensor.Save(path); }
void FreeTensor(const Tensor* tensor) { delete tensor; }

Tensor RaggedTensor(const Tensor& tensor, Ints counts, Ints offsets) {
  Lod lod(counts.size());
  for (size_t level = 0, next = 0; level < lod.size(); ++level) {
    while (std::ssize(lod[level]) < counts[level]) lod[level].push_back(offsets.at(next++));
  }
  return tensor.Clone().WithLod(std::move(lod));
}

bool TensorIsSymbolic(const Tensor& tensor) { return tensor.is_symbolic(); }
bool TensorIsReadOnly(const Tensor& tensor) { return tensor.is_read_only(); }
DataType TensorDataType(const Tensor& tensor) { return tensor.dtype(); }
Ints TensorShape(const Tensor& tensor) { return {tensor.shape().begin(), tensor.shape().end()}; }
int TensorLodLevel(const Tensor& tensor) { return static_cast<int>(tensor.lod().size()); }
Ints TensorOffsets(const Tensor& tensor, int level) { return tensor.lod().at(level); }
int64_t TensorSize(const Tensor& tensor) { return tensor.size(); }
std::string TensorDevice(const Tensor& tensor) { return tensor.device().ToString(); }
std::string TensorText(const Tensor& tensor) { return tensor.ToString(); }

ByteView TensorBytes(const Tensor& tensor) {
  const Bytes bytes = tensor.bytes();
  if (std::ssize(bytes) > std::numeric_limits<int32_t>::max()) {
    throw Error(ErrorCode::kInvalidArgument,
                "the tensor takes " + std::to_string(bytes.size()) +
                    " bytes, but an array or view must be under 2 GiB");
  }
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

}  // namespace skiff::bindings
