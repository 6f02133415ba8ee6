#ifndef SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_
#define SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/backends/common/backend.h"
#include "core/backends/cuda/device/index_fault.h"
#include "core/backends/cuda/gpu.h"
#include "core/base/arithmetic.h"
#include "core/device/memory_budget.h"

namespace skiff {

// What a CUDA kernel works with: a stream and its memory. One run uses a context at a time.
class CudaContext final : public DeviceQueue {
 public:
  CudaContext(const Gpu& gpu, Gpu::StreamLoan stream, int64_t memory_limit, bool allow_tf32);

  const Gpu& gpu() const { return gpu_; }
  Stream& stream() const { return *stream_; }
  bool allow_tf32() const { return allow_tf32_; }

  // Uninitialised memory for the work that is queued before the kernel returns.
  template <class T>
  absl::StatusOr<T*> Scratch(int64_t count) {
    SKIFF_ASSIGN_OR_RETURN(scratch_.emplace_back(),
                           Allocate(SaturatingProduct({count, sizeof(T)})));
    return static_cast<T*>(scratch_.back().get());
  }
  // The same, with a copy of a table from the host.
  template <class T>
  absl::StatusOr<const T*> ScratchCopy(const std::vector<T>& table) {
    SKIFF_ASSIGN_OR_RETURN(T * copy, Scratch<T>(std::ssize(table)));
    stream_->Upload(copy, table.data(), table.size() * sizeof(T));
    return copy;
  }

  // A fault that is recorded there fails the next Wait.
  absl::StatusOr<IndexFault*> WatchIndices();

  absl::StatusOr<GpuMemory> Allocate(int64_t bytes) override;
  absl::StatusOr<DenseTensor> AllocateResult(DataType dtype, IntList shape) override;
  void Upload(void* to, const void* from, int64_t bytes) override {
    stream_->Upload(to, from, bytes);
  }
  void Copy(void* to, const void* from, int64_t bytes) override { stream_->Copy(to, from, bytes); }
  absl::Status Download(void* to, const void* from, int64_t bytes) override;
  absl::Status Wait() override { return Download(nullptr, nullptr, 0); }
  void EndKernel(absl::FunctionRef<std::string()> describe) override;
  void EndRun() override { budget_.Reset(); }

 private:
  const Gpu& gpu_;
  MemoryBudget budget_;
  bool allow_tf32_;
  Gpu::StreamLoan stream_;
  BlockCache blocks_;
  std::vector<GpuMemory> scratch_;
  // One fault for each op that has watched its indices since the last Wait, and what that op was.
  GpuMemory faults_;
  std::vector<std::string> watchers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_
