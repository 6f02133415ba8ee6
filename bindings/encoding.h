// How values are laid out as they cross, where that is the same for Java and for C#.
#ifndef SKIFF_BINDINGS_ENCODING_H_
#define SKIFF_BINDINGS_ENCODING_H_

#include <string_view>

#include "bindings/types.h"
#include "skiff/error.h"

namespace skiff::bindings {

// Enums cross as their numbers. The managed DataType and exceptions list them in this order.
static_assert(static_cast<int>(DataType::kFloat64) == 9);
static_assert(static_cast<int>(ErrorCode::kInternal) == 9);

// A managed Tensor or Model owns a C++ one on the heap, and knows it by its address.
template <class T>
T* ObjectAt(int64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}
inline int64_t AddressOf(const void* object) { return reinterpret_cast<int64_t>(object); }

Tensors DecodeTensors(std::span<const int64_t> addresses);

// Two words for each: 1 and an integer, or 0 and the bits of a double.
Scalars DecodeScalars(std::span<const int64_t> words);

// Refuses a NUL, at which the system would cut the path short.
Path DecodePath(std::string_view utf8);

// Tensors on their way to managed owners. It frees them unless they arrive.
class Handover {
 public:
  Handover() = default;
  explicit Handover(const Tensors& tensors);
  // A zero follows the addresses of each group.
  explicit Handover(const TensorGroups& groups);

  // Returns the address by which its owner is to know it.
  int64_t Add(const Tensor& tensor);
  const Ints& addresses() const { return addresses_; }
  void Complete() noexcept;

 private:
  void AddAll(const Tensors& tensors);

  std::vector<std::unique_ptr<Tensor>> owned_;
  Ints addresses_;
};

// The exception that is being handled, whatever its type, as an Error.
Error CurrentError() noexcept;

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_ENCODING_H_
