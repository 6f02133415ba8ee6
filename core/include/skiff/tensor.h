#ifndef SKIFF_TENSOR_H_
#define SKIFF_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "skiff/data_type.h"
#include "skiff/export.h"
#include "skiff/lod.h"
#include "skiff/place.h"

namespace skiff {

// A dense, row-major array of up to nine dimensions. No dimensions means one element.
//
// Copies are cheap and share their elements; Clone() does not. Any number of threads may read a
// tensor at once, as long as none writes to it.
//
// A symbolic tensor stands for a value in a GraphBuilder's graph. It has a dtype, but no shape and
// no elements: asking for those throws kInvalidArgument.
class SKIFF_API Tensor {
 public:
  // An empty float32 tensor of shape [0].
  Tensor();

  // A tensor of zeros.
  static Tensor Allocate(DataType dtype, const std::vector<int64_t>& shape, Place device = {});

  // Copies `values`, which must fill `shape` exactly.
  template <std::ranges::contiguous_range Values>
  static Tensor Of(const Values& values, const std::vector<int64_t>& shape) {
    return FromBytes(DataTypeOf<std::ranges::range_value_t<Values>>(),
                     std::as_bytes(std::span(values)), shape);
  }
  template <class T>
  static Tensor Of(std::initializer_list<T> values, const std::vector<int64_t>& shape) {
    return Of(std::span(values), shape);
  }
  static Tensor FromBytes(DataType dtype, std::span<const std::byte> bytes,
                          const std::vector<int64_t>& shape);

  // Uses the caller's memory, with no copy. It must fill `shape` exactly, be aligned for its
  // elements, and outlive every copy of the tensor; `owner` is released when the last one goes.
  // A tensor over const memory is read-only.
  template <class T>
  static Tensor Wrap(std::span<T> values, const std::vector<int64_t>& shape,
                     std::shared_ptr<void> owner = nullptr) {
    if constexpr (std::is_const_v<T>) {
      return WrapBytes(DataTypeOf<T>(), std::as_bytes(values), shape, std::move(owner));
    } else {
      return WrapBytes(DataTypeOf<T>(), std::as_writable_bytes(values), shape, std::move(owner));
    }
  }
  static Tensor WrapBytes(DataType dtype, std::span<std::byte> bytes,
                          const std::vector<int64_t>& shape, std::shared_ptr<void> owner = nullptr);
  static Tensor WrapBytes(DataType dtype, std::span<const std::byte> bytes,
                          const std::vector<int64_t>& shape, std::shared_ptr<void> owner = nullptr);

  // Read and write NumPy's .npy format, which has no bfloat16.
  static Tensor Load(const std::filesystem::path& path);
  void Save(const std::filesystem::path& path) const;

  bool is_symbolic() const;
  bool is_read_only() const;
  DataType dtype() const;
  std::span<const int64_t> shape() const;
  int rank() const;
  // The number of elements.
  int64_t size() const;
  Place device() const;

  // The elements, in place; valid while any copy of the tensor lives. Throws kInvalidArgument
  // unless T is the tensor's type, and on writing to a tensor that is read-only.
  template <class T>
  std::span<const T> values() const& {
    return {static_cast<const T*>(Data(DataTypeOf<T>())), static_cast<size_t>(size())};
  }
  template <class T>
  std::span<T> mutable_values() & {
    const size_t count = mutable_bytes().size() / sizeof(T);
    return {static_cast<T*>(Data(DataTypeOf<T>())), count};
  }
  std::span<const std::byte> bytes() const&;
  std::span<std::byte> mutable_bytes() &;

  // A span would outlive a temporary tensor. Name the tensor, or copy with ToVector.
  template <class T>
  void values() const&& = delete;
  void bytes() const&& = delete;

  template <class T>
  std::vector<T> ToVector() const {
    const std::span<const T> all = values<T>();
    return {all.begin(), all.end()};
  }

  Tensor Clone() const;

  // A copy on `device`, even if the tensor is there already. Only the CPU's tensors can be read or
  // written in place. Throws kUnavailable if the device cannot be used.
  Tensor CopyTo(Place device) const;

  // The same elements, as ragged sequences. Only models read and give LoD; ops take plain offsets.
  // Throws kInvalidArgument unless the offsets fit the first axis.
  Tensor WithLod(Lod lod) const;
  // Empty unless the tensor is ragged.
  const Lod& lod() const;

  // The dtype, the shape and the elements, shortened if they are many.
  std::string ToString() const;

 private:
  friend struct TensorAccess;
  struct Impl;

  explicit Tensor(std::shared_ptr<const Impl> impl);
  void* Data(DataType wanted) const;

  std::shared_ptr<const Impl> impl_;
};

SKIFF_API std::ostream& operator<<(std::ostream& stream, const Tensor& tensor);

}  // namespace skiff

#endif  // SKIFF_TENSOR_H_
