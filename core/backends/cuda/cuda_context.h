#ifndef SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_
#define SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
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
  CudaContext(const Gpu& gpu, std::unique_ptr<Stream> stream, int64_t memory_limit);

  Stream& stream() const { return *stream_; }

  // A kernel calls this before its launcher runs. `kernel` is the same in every run.
  void BeginKernel(const Kernel& kernel, Precision precision);
  Precision precision() const { return precision_; }

  // Uninitialised memory for the work that is queued before the kernel returns.
  template <class T>
  absl::StatusOr<T*> Scratch(int64_t count) {
    SKIFF_ASSIGN_OR_RETURN(GpuMemory memory, Allocate(SaturatingProduct({count, sizeof(T)})));
    return static_cast<T*>(scratch_.emplace_back(std::move(memory)).get());
  }
  // The same, with a copy of a table from the host. One that was lately asked for is still there.
  template <class T>
  absl::StatusOr<const T*> Table(std::vector<T> table) {
    for (T& entry : table) ClearPadding(entry);
    SKIFF_ASSIGN_OR_RETURN(const void* copy, TableOf({reinterpret_cast<const char*>(table.data()),
                                                      table.size() * sizeof(T)}));
    return static_cast<const T*>(copy);
  }
  // For cuBLAS. It is not charged to the run.
  absl::StatusOr<void*> BlasWorkspace();

  // A fault that is recorded there fails the next Wait.
  absl::StatusOr<cuda::IndexWatch> WatchIndices();

  Place device() const override { return gpu_.device(); }
  int64_t memory_limit() const override { return memory_limit_; }
  absl::StatusOr<GpuMemory> Allocate(int64_t bytes) override;
  absl::StatusOr<DenseTensor> AllocateResult(DataType dtype, IntList shape) override;
  void Upload(void* to, const void* from, int64_t bytes) override {
    stream_->Upload(to, from, bytes);
  }
  void Copy(void* to, const void* from, int64_t bytes) override { stream_->Copy(to, from, bytes); }
  void Download(void* to, const void* from, int64_t bytes) override {
    stream_->Download(to, from, bytes);
  }
  absl::Status Wait() override;
  void EndKernel(absl::FunctionRef<std::string()> describe) override;
  void EndRun() override;

 private:
  absl::StatusOr<const void*> TableOf(std::string_view bytes);

  const Gpu& gpu_;
  const int64_t memory_limit_;
  MemoryBudget budget_;
  std::unique_ptr<Stream> stream_;
  BlockCache blocks_;
  // For what outlasts a run. Among the other blocks, it would move their addresses.
  BlockCache lasting_blocks_;
  std::vector<GpuMemory> scratch_;
  GpuMemory blas_workspace_;
  absl::flat_hash_map<std::string, GpuMemory> tables_;
  int64_t table_bytes_ = 0;

  const Kernel* kernel_ = nullptr;
  Precision precision_ = {};

  // An IndexFault, which has none in it after each Wait.
  GpuMemory fault_;
  // The kernels that have watched their indices since the last Wait, and what each op was.
  absl::flat_hash_map<const void*, std::string> watchers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_CUDA_CONTEXT_H_
