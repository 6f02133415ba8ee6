#ifndef SKIFF_CORE_TENSOR_TENSOR_VIEW_H_
#define SKIFF_CORE_TENSOR_TENSOR_VIEW_H_

#include <cstddef>
#include <string>
#include <utility>

#include "core/tensor/data_type.h"
#include "core/tensor/shape.h"

namespace skiff {

// A dtype, a shape and a pointer to row-major elements that something else owns.
class TensorView {
 public:
  TensorView() = default;
  TensorView(DataType dtype, Shape shape, const void* data)
      : dtype_(dtype), shape_(std::move(shape)), data_(const_cast<void*>(data)) {}

  DataType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  // A negative axis counts from the end.
  int64_t dim(int axis) const { return shape_[axis < 0 ? axis + rank() : axis]; }
  int64_t size() const { return ElementCount(shape_); }
  bool empty() const { return size() == 0; }
  int64_t element_size() const { return static_cast<int64_t>(SizeOf(dtype_)); }
  int64_t byte_size() const { return size() * element_size(); }

  template <class T>
  const T* data() const {
    return static_cast<const T*>(data_);
  }
  const std::byte* bytes() const { return data<std::byte>(); }

  // One element, whatever the dtype. Too slow for a loop over a large tensor.
  Scalar at(int64_t index) const;

  // "float32[1, 3, 48, 320]".
  std::string Describe() const;

  void set_shape(Shape shape) { shape_ = std::move(shape); }
  void set_data(const void* data) { data_ = const_cast<void*>(data); }

 private:
  friend class MutableTensorView;

  DataType dtype_ = DataType::kFloat32;
  Shape shape_;
  void* data_ = nullptr;
};

// A view through which the elements may be written.
class MutableTensorView : public TensorView {
 public:
  MutableTensorView() = default;
  MutableTensorView(DataType dtype, Shape shape, void* data)
      : TensorView(dtype, std::move(shape), data) {}

  template <class T>
  T* data() const {
    return static_cast<T*>(data_);
  }
  std::byte* bytes() const { return data<std::byte>(); }
};

using TensorList = absl::Span<const TensorView>;
using MutableTensorList = absl::Span<MutableTensorView>;

// The view's description and its elements in nested brackets, with long axes shortened.
std::string FormatElements(const TensorView& view);

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_TENSOR_VIEW_H_
