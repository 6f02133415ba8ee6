#ifndef SKIFF_CORE_TENSOR_DENSE_TENSOR_H_
#define SKIFF_CORE_TENSOR_DENSE_TENSOR_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// What Skiff allocates starts on a cache line, which also suits the widest vectors.
inline constexpr int64_t kAlignment = 64;

// Whether temporaries may share one allocation. AddressSanitizer sees an overrun only if not.
#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool kPackTemporaries = false;
#else
inline constexpr bool kPackTemporaries = true;
#endif

// Uninitialised, aligned host memory; never null, even for no bytes.
absl::StatusOr<std::shared_ptr<void>> AllocateHostMemory(int64_t bytes);

// A view that keeps its elements alive. Copies share them.
class DenseTensor : public MutableTensorView {
 public:
  DenseTensor(DataType dtype, Shape shape, void* data, std::shared_ptr<void> owner)
      : MutableTensorView(dtype, std::move(shape), data), owner_(std::move(owner)) {}

  // Checks the shape, and leaves the elements uninitialised.
  static absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape);
  static absl::StatusOr<DenseTensor> Zeros(DataType dtype, IntList shape);
  static absl::StatusOr<DenseTensor> CopyOf(const TensorView& view);

  // A copy of `values`, with one dimension.
  template <class T>
  static absl::StatusOr<DenseTensor> Vector(absl::Span<const T> values) {
    return CopyOf({DataTypeOf<T>(), {static_cast<int64_t>(values.size())}, values.data()});
  }

  const std::shared_ptr<void>& owner() const { return owner_; }

 private:
  std::shared_ptr<void> owner_;
};

// Makes each byte of a bool tensor from outside 0 or 1. Other tensors are left alone.
void NormalizeBools(const MutableTensorView& view);

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_DENSE_TENSOR_H_
