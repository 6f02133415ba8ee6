#ifndef SKIFF_CORE_TENSOR_LOADING_HEAP_H_
#define SKIFF_CORE_TENSOR_LOADING_HEAP_H_

#include <cstdint>
#include <memory>

namespace skiff {

// While it lives, its thread's large tensors are cut from huge pages, and those that are freed make
// room for the next. Loading would otherwise spend most of its time on page faults: once to read a
// weight, and again to pack it. Blocks may outlive the heap, and be freed on any thread.
class LoadingHeap {
 public:
  LoadingHeap();
  // Gives back all that is not in use.
  ~LoadingHeap();
  LoadingHeap(const LoadingHeap&) = delete;
  LoadingHeap& operator=(const LoadingHeap&) = delete;

  // Null if this thread has no heap, if the block is small, or if the system refuses.
  static std::shared_ptr<void> TryAllocate(int64_t bytes);

 private:
  class Holes;

  std::shared_ptr<Holes> holes_;
  LoadingHeap* outer_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_TENSOR_LOADING_HEAP_H_
