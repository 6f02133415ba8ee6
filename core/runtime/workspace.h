#ifndef SKIFF_CORE_RUNTIME_WORKSPACE_H_
#define SKIFF_CORE_RUNTIME_WORKSPACE_H_

#include <vector>

#include "core/device/device_pool.h"
#include "core/runtime/executor.h"

namespace skiff {

// All the memory and state of one run of a program. It serves one run at a time, and any number
// in turn, whatever their shapes and whether or not they fail.
class Workspace {
 public:
  Workspace(const Program& program, Device& device, int threads, int64_t memory_limit);

  // `inputs` have the dtypes and ranks of the program's. The results share memory with nothing.
  absl::StatusOr<std::vector<DenseTensor>> Run(TensorList inputs, const RunOptions& options);

 private:
  MemoryBudget budget_;
  CpuContext context_;
  Arena arena_;
  Executor executor_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_WORKSPACE_H_
