#ifndef SKIFF_CORE_RUNTIME_EXECUTOR_H_
#define SKIFF_CORE_RUNTIME_EXECUTOR_H_

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/compile/plan.h"
#include "core/graph/call_frame.h"
#include "core/runtime/profiler.h"
#include "core/runtime/tiling/tiler.h"
#include "core/runtime/values.h"
#include "skiff/records.h"

namespace skiff {

// A compiled function that a node of another plan runs.
class Callee {
 public:
  virtual ~Callee() = default;

  // The plan, if the caller may run it on `queue` as if it were a body, and otherwise null. It
  // fails if the inputs do not suit.
  virtual absl::StatusOr<const Plan*> PlanOn(const DeviceQueue& queue, TensorList inputs) const = 0;
  // The inputs and the results are on the host.
  virtual absl::StatusOr<std::vector<DenseTensor>> Call(TensorList inputs,
                                                        const RunOptions& options) const = 0;
  virtual void ReleaseIdleMemory() const = 0;
};

// The interpreter of a plan. The bodies of branches and loops have executors of their own with the
// same resources, so values pass in and out without a copy.
//
// Shapes are inferred step by step. Nothing is kept per shape, so a new one costs no more than a
// familiar one.
class Executor {
 public:
  // `lifetimes` is as for Values.
  Executor(const Plan& plan, const Lifetimes& lifetimes, RunResources resources,
           TilePlanner planner)
      : plan_(plan), values_(plan, lifetimes, resources), tiler_(values_, profiler_, planner) {}

  // The caller fills the slots of the inputs before a run, and reads those of the outputs after it.
  Values& values() { return values_; }

  absl::Status Run(const RunOptions& options);
  // For a caller that orders the steps itself.
  absl::Status RunStep(size_t position, const RunOptions& options);
  // Lets go of every value, however far the run got.
  void Clear();

 private:
  absl::Status Perform(size_t position, const RunOptions& options);
  absl::Status RunKernel(const Node& node, const Step& step, const ValueList& overwritable);
  absl::Status RunAndAdopt(const Node& node, const Step& step);
  absl::Status Copy(const Node& node, bool to_device);
  absl::Status Branch(const Node& node, const Step& step, const RunOptions& options);
  // Runs a plan once, on these arguments, for the node's results.
  absl::Status RunWithin(const Plan& plan, const ValueList& arguments, const Node& node,
                         const RunOptions& options);
  absl::Status Loop(const Node& node, const Step& step, const RunOptions& options);
  absl::Status Call(const Node& node, const RunOptions& options);

  Executor& ExecutorOf(const Plan& body);
  ValueId Output(size_t position) const { return plan_.graph.outputs[position].value; }

  const Plan& plan_;
  Values values_;
  Profiler profiler_{nullptr, nullptr};
  Tiler tiler_;
  CallFrame frame_;
  // Made on first use.
  absl::flat_hash_map<const Plan*, std::unique_ptr<Executor>> bodies_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_EXECUTOR_H_
