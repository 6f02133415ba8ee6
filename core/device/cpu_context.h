#ifndef SKIFF_CORE_DEVICE_CPU_CONTEXT_H_
#define SKIFF_CORE_DEVICE_CPU_CONTEXT_H_

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/arithmetic.h"
#include "core/base/status.h"
#include "core/device/memory_budget.h"
#include "core/device/stop_signals.h"
#include "core/device/thread_pool.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {

// Equal slices of scratch memory, one for each thread of a loop.
template <class T>
class PerThread {
 public:
  PerThread(T* data, int64_t stride) : data_(data), stride_(stride) {}
  T* operator[](int thread) const { return data_ + thread * stride_; }

 private:
  T* data_;
  int64_t stride_;
};

// What a CPU kernel works with: threads and temporary memory. One run uses a context at a time.
class CpuContext {
 public:
  using RangeTask = absl::FunctionRef<void(int64_t begin, int64_t end, int thread)>;

  CpuContext(ThreadPool& pool, int threads, MemoryBudget& budget)
      : pool_(pool), threads_(std::min(threads, pool.threads())), budget_(budget) {}

  int threads() const { return threads_; }

  // Covers [0, count) with calls of `task`, on several threads if the work is worth it.
  // `cost_per_item` is a rough count of cycles.
  void ParallelRanges(int64_t count, int64_t cost_per_item, RangeTask task) const;

  // The same, for `task(index)`.
  template <class Task>
  void ParallelFor(int64_t count, int64_t cost_per_item, const Task& task) const {
    ParallelRanges(count, cost_per_item, [&](int64_t begin, int64_t end, int /*thread*/) {
      for (int64_t index = begin; index < end; ++index) task(index);
    });
  }

  // Gives uninitialised, aligned memory, valid until the kernel returns. A loop's task may not call
  // these.
  template <class T>
  absl::StatusOr<T*> Scratch(int64_t count) {
    SKIFF_ASSIGN_OR_RETURN(void* memory, ScratchBytes(SaturatingProduct({count, sizeof(T)})));
    return static_cast<T*>(memory);
  }
  template <class T>
  absl::StatusOr<PerThread<T>> ScratchPerThread(int64_t count) {
    const int64_t stride = RoundUp(std::min(count, kMaxElements), kAlignment);
    SKIFF_ASSIGN_OR_RETURN(T * data, Scratch<T>(stride * threads_));
    return PerThread<T>(data, stride);
  }

  // Gives `output` a shape and memory. For ops whose schema says `data_dependent_shape`.
  absl::Status Allocate(MutableTensorView& output, IntList shape);

  // The elements of the run's tensor arrays, and what is charged for them.
  std::vector<std::vector<DenseTensor>>& arrays() { return arrays_; }
  MemoryBudget& budget() { return budget_; }

  // The caller of a kernel sets these, and looks at them before each. A kernel need look too only
  // if it can take far longer than the sizes of its tensors suggest.
  StopSignals& stop() { return stop_; }

  // For the caller of a kernel: the tensors that Allocate made for it.
  std::vector<DenseTensor>& allocated_outputs() { return allocated_outputs_; }

  // For the caller of a kernel: takes its scratch back.
  void EndKernel();

 private:
  absl::StatusOr<void*> ScratchBytes(int64_t bytes);

  ThreadPool& pool_;
  int threads_;
  MemoryBudget& budget_;
  StopSignals stop_;

  // Requests are cut from `scratch_`. Those that do not fit get blocks of their own, and `scratch_`
  // is replaced by a larger block when it is next wanted.
  std::shared_ptr<void> scratch_;
  int64_t scratch_capacity_ = 0;
  int64_t scratch_used_ = 0;
  std::vector<std::shared_ptr<void>> overflow_;

  std::vector<DenseTensor> allocated_outputs_;
  std::vector<std::vector<DenseTensor>> arrays_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_CPU_CONTEXT_H_
