// Index arithmetic that kernels share.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/base/host_device.h"

namespace skiff::cuda {

// The size of an axis, prepared so that to divide by it is to multiply. A GPU has no divider.
class Divisor {
 public:
  Divisor() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the size.
  Divisor(int64_t size) : size_(size) {
    if (size <= 0 || size > kMostQuick) return;
    shift_ = std::bit_width(static_cast<uint32_t>(size - 1));
    multiplier_ = static_cast<uint32_t>((((int64_t{1} << shift_) - size) << 32) / size + 1);
  }

  SKIFF_HOST_DEVICE int64_t size() const { return size_; }

  // Removes this axis's coordinate from a row-major index in which it moves fastest, and gives it.
  SKIFF_HOST_DEVICE int Take(int& index) const {
    const auto whole = static_cast<uint32_t>(index);
    index = static_cast<int>((static_cast<uint32_t>(uint64_t{whole} * multiplier_ >> 32) + whole) >>
                             shift_);
    return static_cast<int>(whole - index * static_cast<uint32_t>(size_));
  }
  SKIFF_HOST_DEVICE int64_t Take(int64_t& index) const {
    if (index > kMostQuick) [[unlikely]] {
      const int64_t whole = index;
      index /= size_;
      return whole - index * size_;
    }
    auto narrow = static_cast<int>(index);
    const int coordinate = Take(narrow);
    index = narrow;
    return coordinate;
  }

 private:
  static constexpr int64_t kMostQuick = INT32_MAX;

  int64_t size_ = 0;
  // These defaults give a quotient of zero, which is right for a larger size than kMostQuick.
  uint32_t multiplier_ = 0;
  uint32_t shift_ = 31;
};

// As many as a tensor can have.
inline constexpr int kMostAxes = 9;

// A loop over a shape, in which each of several operands moves with strides of its own.
template <int kOperands, int kAxes = kMostAxes>
struct Walk {
  struct Offsets {
    int64_t of[kOperands] = {};
  };

  SKIFF_HOST_DEVICE Offsets At(int64_t index) const {
    Offsets offsets;
    SKIFF_DO_NOT_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t coordinate = axis + 1 < rank ? sizes[axis].Take(index) : index;
      for (int i = 0; i < kOperands; ++i) offsets.of[i] += coordinate * strides[axis][i];
    }
    return offsets;
  }

  int64_t count() const {
    int64_t count = 1;
    for (int axis = 0; axis < rank; ++axis) count *= sizes[axis].size();
    return count;
  }

  // Whether the walk can go in runs of `length` elements, such that each operand's run is aligned,
  // or is one element repeated.
  bool HasRunsOf(int length) const {
    if (rank == 0 || sizes[0].size() % length != 0) return false;
    for (int i = 0; i < kOperands; ++i) {
      const auto is_aligned = [&](const auto& of_axis) { return of_axis[i] % length == 0; };
      if (strides[0][i] == 0) continue;
      if (strides[0][i] != 1 || !std::all_of(strides + 1, strides + rank, is_aligned)) return false;
    }
    return true;
  }

  // The axes are listed from the fastest-moving to the slowest.
  int rank = 0;
  Divisor sizes[kAxes] = {};
  int64_t strides[kAxes][kOperands] = {};
};

// Neighbouring elements, which one instruction loads or stores. They must be aligned as a whole.
template <int kCount, class T = float>
struct alignas(kCount * sizeof(T)) Lanes {
  SKIFF_HOST_DEVICE static Lanes At(const T* first) {
    return *reinterpret_cast<const Lanes*>(first);
  }
  SKIFF_HOST_DEVICE static Lanes All(T value) {
    Lanes lanes;
    for (T& lane : lanes.of) lane = value;
    return lanes;
  }
  SKIFF_HOST_DEVICE void Store(T* first) const { *reinterpret_cast<Lanes*>(first) = *this; }

  SKIFF_HOST_DEVICE void AddProduct(const Lanes& a, const Lanes& b) {
    for (int i = 0; i < kCount; ++i) of[i] += a.of[i] * b.of[i];
  }

  T of[kCount];
};

// The most lanes of float32 that one instruction takes.
inline constexpr int kQuad = 4;

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_WALK_H_
