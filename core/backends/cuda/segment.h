#ifndef SKIFF_CORE_BACKENDS_CUDA_SEGMENT_H_
#define SKIFF_CORE_BACKENDS_CUDA_SEGMENT_H_

#include <cstdint>
#include <vector>

#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff {

// Plain data is compared by its bytes. With a compiler that cannot do this, equal data may differ,
// which costs only time.
template <class T>
void ClearPadding([[maybe_unused]] T& data) {
#if defined(__has_builtin)
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&data);
#endif
#endif
}

// Launches that follow one another, with copies of their parameters. Two segments are equal only if
// they are the same work on the same memory, so one graph can stand for both.
class Segment {
 public:
  // `bytes` is a multiple of 8, as is any size of a struct that holds a pointer.
  void Add(const KernelLaunch& launch, size_t bytes);
  void Clear();

  int size() const { return size_; }
  // They point into the segment.
  std::vector<KernelLaunch> launches() const;

  bool operator==(const Segment&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Segment& segment) {
    return Hash::combine(std::move(hash), segment.words_);
  }

 private:
  // For each launch: its kernel, its count, the number of words in its parameters, and those.
  std::vector<int64_t> words_;
  int size_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_SEGMENT_H_
