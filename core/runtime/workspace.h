#ifndef SKIFF_CORE_RUNTIME_WORKSPACE_H_
#define SKIFF_CORE_RUNTIME_WORKSPACE_H_

#include <memory>
#include <vector>

#include "core/device/cpu_context.h"
#include "core/device/device_pool.h"
#include "core/graph/call_frame.h"
#include "core/runtime/arena.h"
#include "core/runtime/program.h"
#include "skiff/model.h"

namespace skiff {

// All the memory and state of one run of a program. It serves one run at a time, and any number
// in turn, whatever their shapes and whether or not they fail.
//
// Shapes are inferred op by op as the program runs. Nothing is kept per shape, so a new shape
// costs no more than a familiar one.
class Workspace {
 public:
  Workspace(const Program& program, Device& device, int threads, int64_t memory_limit);

  // `inputs` have the dtypes and ranks of the program's. The results share memory with nothing.
  absl::StatusOr<std::vector<DenseTensor>> Run(TensorList inputs, const RunOptions& options);

 private:
  // Where a value is. With neither a block nor an owner, it borrows an input or a constant.
  struct Slot {
    TensorView view;
    int64_t block = kAbsent;
    std::shared_ptr<void> owner = nullptr;
    // What the budget was charged for `owner`.
    int64_t charge = 0;
  };

  absl::Status RunNodes(const RunOptions& options);
  absl::Status RunNode(size_t position, const RunOptions& options);
  absl::Status RunOp(size_t position);
  absl::Status Call(const Node& call, const RunOptions& options);
  void ShareMemory(const Node& view);
  absl::Status PlaceOutputs(const Node& node, const MemoryPlan::Step& step);
  absl::Status Place(Slot& slot, bool escapes, const ValueList& overwritable);
  absl::Status AdoptAllocatedOutputs(const Node& node);
  absl::Status Own(Slot& slot, const DenseTensor& tensor);
  void Release(Slot& slot);
  absl::StatusOr<std::vector<DenseTensor>> TakeResults();
  TensorView View(ValueId id) const;

  const Program& program_;
  const Graph& graph_;
  MemoryBudget budget_;
  CpuContext context_;
  Arena arena_;
  CallFrame frame_;
  // By ValueId.
  std::vector<Slot> slots_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_WORKSPACE_H_
