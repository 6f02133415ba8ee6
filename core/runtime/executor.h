#ifndef SKIFF_CORE_RUNTIME_EXECUTOR_H_
#define SKIFF_CORE_RUNTIME_EXECUTOR_H_

#include <chrono>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/compile/plan.h"
#include "core/device/cpu_context.h"
#include "core/graph/call_frame.h"
#include "core/runtime/arena.h"
#include "core/runtime/block_pool.h"
#include "core/runtime/parallel/schedule.h"
#include "core/runtime/tiling/chain_runner.h"
#include "skiff/records.h"

namespace skiff {

// Runs the nodes of one program, and knows where each of its values is. The bodies of branches and
// loops have executors of their own over the same arena, so values pass in and out without a copy.
//
// Shapes are inferred op by op. Nothing is kept per shape, so a new one costs no more than a
// familiar one.
class Executor {
 public:
  // `cuda` is null unless the program was compiled for a GPU.
  Executor(const Program& program, const MemoryPlan& plan, CpuContext& context,
           PipelinePlanner planner, Arena& arena, CudaContext* cuda);

  const PipelinePlanner& planner() const { return planner_; }

  // The memory stays the caller's, and is never written.
  void Feed(size_t input, const TensorView& view);
  void FeedOnGpu(size_t input, const TensorView& view);
  absl::Status Run(const RunOptions& options);
  // The results share memory with nothing.
  absl::StatusOr<std::vector<DenseTensor>> TakeResults(const RunOptions& options);
  absl::StatusOr<std::vector<DenseTensor>> TakeResultsOnGpu();
  // Lets go of every value, however far the run got.
  void Clear();

  // Runs the nodes of one strand. Its imports come from `shared`, and its exports go there, the
  // large ones in `blocks`. Several executors may do so at once, for strands that are independent.
  absl::Status RunStrand(const Strand& strand, Executor& shared, BlockPool& blocks,
                         const RunOptions& options);
  void Release(ValueId id) { Release(slots_[id]); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Deferred;

  // Where a value is. With neither a block nor an owner, it borrows an input or a constant.
  struct Slot {
    TensorView view;
    int64_t block = kAbsent;
    std::shared_ptr<void> owner = nullptr;
    // What the budget was charged for `owner`.
    int64_t charge = 0;
    // `owner` is a block of a pool, which charges for it and wants it back.
    bool is_on_loan = false;
    // A value may be in either memory or both. It is copied when an op first wants it in the other.
    bool is_on_host = true;
    std::shared_ptr<void> on_gpu = nullptr;
    // If this is set, `view` has only a shape.
    std::shared_ptr<Deferred> deferred = nullptr;
  };

  // An op that has been put off. The slots that refer to it are all that can still read its result.
  struct Deferred {
    ValueId id = 0;
    // Null once `result` has been computed.
    RegionResult kernel;
    std::vector<Slot> inputs;
    Slot result;
    // Of the longest chain of such ops that ends here.
    int length = 1;
    int64_t fixed_bytes = 0;
    // It has waited only so as to join the ops before it.
    bool is_due = false;
    std::vector<OpTime>* profile = nullptr;
    size_t profile_entry = 0;
  };

  absl::Status Step(size_t position, const RunOptions& options);
  absl::Status RunNode(size_t position, const RunOptions& options);
  absl::Status RunOp(size_t position);
  absl::Status Call(const Node& call, RunOptions options);
  absl::Status Branch(size_t position, const RunOptions& options);
  absl::Status Loop(size_t position, const RunOptions& options);

  // Adds an entry to any profile, once the GPU has done the work.
  absl::Status Record(const RunOptions& options, const Origin& origin, std::string shapes,
                      bool on_gpu, Clock::time_point start);

  // Brings each argument of a node to where the node reads it.
  absl::Status Stage(size_t position, const RunOptions& options);
  absl::Status BringToGpu(ValueId id, const RunOptions& options);
  absl::Status BringToHost(ValueId id, const RunOptions& options);
  absl::Status RunOnGpu(const Node& node, const CudaKernelEntry& kernel);

  // These are in executor_deferred.cc.
  // Resolves those that the node cannot take as they are, whatever their shapes.
  absl::Status ResolveArguments(size_t position);
  // For an op with regions whose shapes are inferred. If it is not put off, its inputs are
  // resolved.
  absl::StatusOr<bool> TryToDefer(size_t position);
  absl::Status Defer(const Node& node, RegionResult kernel);
  // Makes a slot hold its value.
  absl::Status Resolve(Slot& slot);
  absl::Status Compute(Deferred& last);
  // Appends `op` and all that it waits for, each after its inputs.
  static void Gather(Deferred& op, std::vector<Deferred*>& ops);
  // An input of one of `ops` that cannot be a part of their pipeline alone, or null.
  static Slot* FindWantedElsewhere(const std::vector<Deferred*>& ops);
  void Drop(std::shared_ptr<Deferred>& owner);

  absl::Status PlaceOutputs(const Node& node, const MemoryPlan::Step& step);
  absl::Status Place(ValueId id, Slot& slot, const ValueList& overwritable);
  absl::Status AdoptAllocatedOutputs(const Node& node);
  absl::Status Own(Slot& slot, const DenseTensor& tensor);
  // Takes a value out of its slot, and out of the arena.
  absl::StatusOr<Slot> Export(ValueId id);
  // Another reference to a value's memory, which must be released in its turn.
  Slot Share(ValueId id);
  Slot Share(const Slot& slot);
  void Release(Slot& slot);
  TensorView View(ValueId id) const;
  TensorView View(const Slot& slot) const;

  Executor& BodyOf(size_t position, size_t body);
  Slot& InputSlot(size_t input) { return slots_[graph_.inputs[input].value]; }
  ValueId Output(size_t output) const { return graph_.outputs[output].value; }

  const Program& program_;
  const Graph& graph_;
  const MemoryPlan& plan_;
  CpuContext& context_;
  PipelinePlanner planner_;
  Arena& arena_;
  CudaContext* cuda_;
  BlockPool* blocks_ = nullptr;
  CallFrame frame_;
  Pipeline pipeline_;
  int deferred_count_ = 0;
  // What pipelines have taken since the current op began, while profiling.
  Clock::duration pipeline_time_{};
  // By ValueId.
  std::vector<Slot> slots_;
  // Made on first use.
  absl::flat_hash_map<const Program*, std::unique_ptr<Executor>> bodies_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_EXECUTOR_H_
