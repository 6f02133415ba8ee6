#ifndef SKIFF_CORE_RUNTIME_WORKSPACE_H_
#define SKIFF_CORE_RUNTIME_WORKSPACE_H_

#include <memory>
#include <vector>

#include "core/device/processor.h"
#include "core/runtime/executor.h"
#include "core/runtime/parallel/parallel_engine.h"

namespace skiff {

struct RunInputs {
  TensorList tensors;
  // For each, whether its memory is on the target's device. Empty means that none is.
  absl::Span<const bool> on_device = {};
};

// All the memory and state of one run of a plan. It serves one run at a time, and any number in
// turn, whatever their shapes and whether or not they fail.
class Workspace {
 public:
  struct Settings {
    Target target;
    Processor processor;
    int threads;
    int64_t host_memory_limit;
    int64_t device_memory_limit;
    // Null for the sequential engine.
    const Schedule* schedule = nullptr;
  };

  static absl::StatusOr<std::unique_ptr<Workspace>> Create(const Plan& plan,
                                                           const Settings& settings);

  // Makes the runs in order, and waits for a device only after the last. Their inputs have the
  // dtypes and ranks of the plan's, and are never written. The results of all follow one another.
  // They share memory with nothing, and are on the host unless the options ask for the target's
  // device.
  absl::StatusOr<std::vector<DenseTensor>> Run(absl::Span<const RunInputs> runs,
                                               const RunOptions& options);

 private:
  Workspace(const Plan& plan, const Settings& settings, std::unique_ptr<DeviceQueue> queue);

  // These append to `results`, which work that is still queued may write.
  absl::Status Queue(const RunInputs& inputs, const RunOptions& options,
                     std::vector<DenseTensor>& results);
  absl::Status TakeResult(ValueId id, const RunOptions& options, std::vector<DenseTensor>& results);
  absl::Status TakeResultOnDevice(ValueId id, std::vector<DenseTensor>& results);
  void EndRun();

  const Plan& plan_;
  Place device_;
  MemoryBudget budget_;
  CpuContext context_;
  Arena arena_;
  // Null for the host.
  std::unique_ptr<DeviceQueue> queue_;
  Executor executor_;
  std::unique_ptr<ParallelEngine> parallel_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_WORKSPACE_H_
