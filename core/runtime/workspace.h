#ifndef SKIFF_CORE_RUNTIME_WORKSPACE_H_
#define SKIFF_CORE_RUNTIME_WORKSPACE_H_

#include <memory>
#include <optional>
#include <vector>

#include "core/device/cuda_context.h"
#include "core/device/processor.h"
#include "core/runtime/executor.h"
#include "core/runtime/parallel/parallel_engine.h"

namespace skiff {

// For each input of a run, whether its memory is on the program's GPU. Empty means that none is.
using OnGpu = absl::Span<const bool>;

// All the memory and state of one run of a program. It serves one run at a time, and any number
// in turn, whatever their shapes and whether or not they fail.
class Workspace {
 public:
  struct Settings {
    Processor processor;
    // Null for the CPU.
    Gpu* gpu;
    bool allow_tf32;
    int threads;
    int64_t memory_limit;
    int64_t gpu_memory_limit;
    // Null for the sequential engine.
    const Schedule* schedule = nullptr;
  };

  static absl::StatusOr<std::unique_ptr<Workspace>> Create(const Program& program,
                                                           const Settings& settings);

  // `inputs` have the dtypes and ranks of the program's. The results share memory with nothing, and
  // are on the host unless the options ask for the program's own GPU.
  absl::StatusOr<std::vector<DenseTensor>> Run(TensorList inputs, OnGpu on_gpu,
                                               const RunOptions& options);

 private:
  explicit Workspace(const Settings& settings);

  absl::StatusOr<std::vector<DenseTensor>> RunWith(Engine engine, TensorList inputs, OnGpu on_gpu,
                                                   const RunOptions& options);

  MemoryBudget budget_;
  CpuContext context_;
  Arena arena_;
  std::unique_ptr<CudaContext> cuda_;
  std::optional<Executor> executor_;
  std::unique_ptr<ParallelEngine> parallel_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_WORKSPACE_H_
