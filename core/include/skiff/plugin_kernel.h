// What the kernels of a plug-in are written with, in C++. It wraps "skiff/plugin.h", and needs no
// library. A function fails by throwing: std::invalid_argument if it was given something wrong.
#ifndef SKIFF_PLUGIN_KERNEL_H_
#define SKIFF_PLUGIN_KERNEL_H_

#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

#include "skiff/data_type.h"
#include "skiff/plugin.h"
#include "skiff/scalar.h"

namespace skiff::plugin {

class Input {
 public:
  explicit Input(const SkiffTensor& tensor) : tensor_(&tensor) {}

  DataType dtype() const { return static_cast<DataType>(tensor_->dtype); }
  std::span<const int64_t> shape() const { return {tensor_->shape, tensor_->shape + rank()}; }
  int rank() const { return tensor_->rank; }
  int64_t size() const { return tensor_->size; }

  // A negative axis counts from the end. Throws if there is no such axis.
  int64_t dim(int64_t axis) const {
    if (axis < -rank() || axis >= rank()) throw std::invalid_argument("a tensor lacks an axis");
    return tensor_->shape[axis < 0 ? axis + rank() : axis];
  }

  // The elements, in row-major order. Throws unless they are of type T, and may be read here.
  template <class T>
  const T* data() const {
    if (dtype() != DataTypeOf<T>()) throw std::logic_error("a tensor was taken for another dtype");
    if (tensor_->data == nullptr && size() > 0) {
      throw std::logic_error("by its schema, the op cannot read these elements here");
    }
    return static_cast<const T*>(tensor_->data);
  }

 protected:
  const SkiffTensor* tensor_;
};

class Output : public Input {
 public:
  Output(SkiffCall& call, const SkiffTensor& tensor) : Input(tensor), call_(&call) {}

  template <class T>
  T* data() const {
    return const_cast<T*>(Input::data<T>());
  }

  // For the shape function. If the schema says `data_dependent_shape` it is for the CPU kernel, and
  // also allocates.
  void SetShape(std::span<const int64_t> shape) const {
    if (call_->set_shape(call_, tensor_, static_cast<int32_t>(shape.size()), shape.data()) == 0) {
      throw std::runtime_error("the shape was refused");
    }
  }
  void SetShape(std::initializer_list<int64_t> shape) const { SetShape(std::span(shape)); }

 private:
  SkiffCall* call_;
};

// Runs `body`. What it throws becomes the failure of the call.
template <class Body>
void Guard(SkiffCall& call, const Body& body) noexcept {
  try {
    body();
  } catch (const std::invalid_argument& error) {
    call.fail(&call, SKIFF_INVALID_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    call.fail(&call, SKIFF_RESOURCE_EXHAUSTED, "out of memory");
  } catch (const std::exception& error) {
    call.fail(&call, SKIFF_INTERNAL, error.what());
  } catch (...) {
    call.fail(&call, SKIFF_INTERNAL, "it threw something other than a std::exception");
  }
}

class Context {
 public:
  explicit Context(SkiffCall& call) : call_(call) {}

  // Uninitialised memory on the kernel's device, for this call alone. Not for use in a task.
  template <class T>
  T* Scratch(size_t count) const {
    if (count > std::numeric_limits<size_t>::max() / sizeof(T)) throw std::bad_alloc();
    void* memory = call_.scratch(&call_, count * sizeof(T));
    if (memory == nullptr) throw std::bad_alloc();
    return static_cast<T*>(memory);
  }

 protected:
  SkiffCall& call_;
};

class CpuContext : public Context {
 public:
  using Context::Context;

  // Calls `task(index)` for each of [0, count), on Skiff's threads if the work is worth it.
  // `cost_per_item` is a rough count of cycles. If a task throws, the op fails once it returns.
  template <class Task>
  void ParallelFor(int64_t count, int64_t cost_per_item, const Task& task) const {
    auto range = [&](int64_t begin, int64_t end) {
      Guard(call_, [&] {
        for (int64_t index = begin; index < end; ++index) task(index);
      });
    };
    const SkiffTask run = [](void* closure, int64_t begin, int64_t end) {
      (*static_cast<decltype(range)*>(closure))(begin, end);
    };
    call_.parallel_for(&call_, count, cost_per_item, run, &range);
  }
};

class CudaContext : public Context {
 public:
  using Context::Context;

  // The cudaStream_t to queue the work on. The kernel need not wait for it.
  void* stream() const { return call_.cuda_stream; }
  // Its device, which is the current one.
  int device() const { return call_.cuda_device; }
};

// What generated code fills an op's arguments from.
class Arguments {
 public:
  explicit Arguments(SkiffCall& call) : call_(call) {}

  Input input(size_t position) const { return Input(*call_.input(&call_, position, 0)); }
  Output output(size_t position) const { return {call_, *call_.output(&call_, position, 0)}; }

  std::optional<Input> optional_input(size_t position) const {
    const SkiffTensor* tensor = call_.input(&call_, position, 0);
    return tensor != nullptr ? std::optional(Input(*tensor)) : std::nullopt;
  }

  std::vector<Input> inputs(size_t position) const {
    std::vector<Input> list;
    while (const SkiffTensor* tensor = call_.input(&call_, position, list.size())) {
      list.emplace_back(*tensor);
    }
    return list;
  }

  std::vector<Output> outputs(size_t position) const {
    std::vector<Output> list;
    while (const SkiffTensor* tensor = call_.output(&call_, position, list.size())) {
      list.emplace_back(call_, *tensor);
    }
    return list;
  }

  bool has_attr(size_t position) const { return call_.attr(&call_, position)->count > 0; }

  template <class T>
  T attr(size_t position, size_t member = 0) const {
    const SkiffAttr& attr = *call_.attr(&call_, position);
    if constexpr (std::is_same_v<T, std::string_view>) {
      return attr.texts[member];
    } else if constexpr (std::is_same_v<T, double>) {
      return attr.reals[member];
    } else if constexpr (std::is_same_v<T, Scalar>) {
      return attr.integers != nullptr ? Scalar(attr.integers[member]) : Scalar(attr.reals[member]);
    } else {
      return static_cast<T>(attr.integers[member]);
    }
  }

  template <class T>
  std::vector<T> attrs(size_t position) const {
    std::vector<T> list(call_.attr(&call_, position)->count);
    for (size_t i = 0; i < list.size(); ++i) list[i] = attr<T>(position, i);
    return list;
  }

 private:
  SkiffCall& call_;
};

}  // namespace skiff::plugin

#endif  // SKIFF_PLUGIN_KERNEL_H_
