#include "core/tensor/dense_tensor.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/base/holding.h"
#include "core/base/os.h"
#include "core/base/status.h"
#include "core/tensor/large_blocks.h"
#include "core/tensor/loading_heap.h"

namespace skiff {

absl::StatusOr<std::shared_ptr<void>> AllocateHostMemory(int64_t bytes) {
  // Systems that overcommit would grant more than exists, and kill the process when it is touched.
  const bool can_exist = bytes <= os::UsableMemoryBytes();
  if (kPackTemporaries && can_exist) {
    if (std::shared_ptr<void> block = LoadingHeap::TryAllocate(bytes)) return block;
    if (bytes >= kLeastLargeBlock) {
      if (std::shared_ptr<void> block = AllocateLargeBlock(bytes)) return block;
    }
  }
  size_t space = static_cast<size_t>(bytes) + kAlignment;
  // Aligning by hand keeps malloc's fast paths, and spares the heap the fragments of aligned_alloc.
  void* block = can_exist ? std::malloc(space) : nullptr;
  if (block == nullptr) return ResourceExhausted("cannot allocate ", bytes, " bytes");
  const std::shared_ptr<void> owner(
      block, [holding = Holding({.bytes = bytes + kAlignment})](void* used) { std::free(used); });
  return std::shared_ptr<void>(owner, std::align(kAlignment, bytes, block, space));
}

absl::StatusOr<DenseTensor> DenseTensor::Allocate(DataType dtype, IntList shape) {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  SKIFF_ASSIGN_OR_RETURN(std::shared_ptr<void> memory,
                         AllocateHostMemory(ElementCount(shape) * SizeOf(dtype)));
  void* data = memory.get();
  return DenseTensor(dtype, Shape(shape.begin(), shape.end()), data, std::move(memory));
}

absl::StatusOr<DenseTensor> DenseTensor::Zeros(DataType dtype, IntList shape) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, Allocate(dtype, shape));
  std::memset(tensor.bytes(), 0, tensor.byte_size());
  return tensor;
}

absl::StatusOr<DenseTensor> DenseTensor::CopyOf(const TensorView& view) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, Allocate(view.dtype(), view.shape()));
  std::copy_n(view.bytes(), view.byte_size(), tensor.bytes());
  return tensor;
}

void NormalizeBools(const MutableTensorView& view) {
  if (view.dtype() != DataType::kBool) return;
  for (uint8_t& byte : absl::MakeSpan(view.data<uint8_t>(), view.size())) byte = byte != 0 ? 1 : 0;
}

}  // namespace skiff
