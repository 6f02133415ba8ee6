#ifndef SKIFF_CORE_RUNTIME_TILING_TILER_H_
#define SKIFF_CORE_RUNTIME_TILING_TILER_H_

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/graph/call_frame.h"
#include "core/runtime/profiler.h"
#include "core/runtime/tiling/chain_runner.h"
#include "core/runtime/values.h"

namespace skiff {

// Puts off an op whose result would not fit in the cache, until that result is wanted. By then it
// may have readers that were put off too, and they all run as one chain, tile by tile.
//
// While a value is put off, its slot has only a shape.
class Tiler {
 public:
  Tiler(Values& values, Profiler& profiler, TilePlanner planner)
      : values_(values), profiler_(profiler), planner_(planner), runner_(values.resources().host) {}

  const TilePlanner& planner() const { return planner_; }
  // If true, the other functions have nothing to do, but for TryToPutOff.
  bool is_idle() const { return put_off_.empty(); }

  // Computes the arguments that a node cannot take as they are, whatever their shapes.
  absl::Status ComputeArguments(const Node& node, const Step& step);
  // For a step that may be tiled, whose shapes are inferred in `frame`. If the result is false, the
  // node's inputs have been computed and it must be run now.
  absl::StatusOr<bool> TryToPutOff(const Node& node, const Step& step, CallFrame& frame);
  // To follow a step, once its dying values are dropped: computes its result if that should not
  // wait.
  absl::Status ComputeIfDue(ValueId id);
  // Makes a value's slot hold its elements.
  absl::Status Compute(ValueId id);

  // Says that no later node reads a value.
  void Drop(ValueId id);
  void DropAll();

 private:
  struct Op;
  // The references to an op are all that can still read its result.
  using OpRef = std::shared_ptr<Op>;

  // An input of an op that was put off: another such op, or else a value that has been computed.
  struct Operand {
    Slot slot;
    OpRef source = nullptr;
  };

  struct Op {
    ValueId id = 0;
    // Null once `result` has been computed.
    RegionResult kernel;
    std::vector<Operand> inputs;
    Slot result;
    // The number of ops in the longest chain that ends here, and the most that they read for each
    // row.
    int length = 1;
    int64_t fixed_bytes = 0;
    // True if the op was put off only to be tiled with its producers, and should wait no longer.
    bool is_due = false;
    size_t profile_entry = 0;
  };

  absl::Status PutOff(const Node& node, const TensorView& out, RegionResult kernel);
  // Gives `slot` the result of `source`, and lets go of that.
  absl::Status Take(OpRef& source, Slot& slot);
  absl::Status RunChainEndingIn(Op& last);
  void Drop(OpRef& reference);
  void DropInputs(Op& op);

  // Appends `op` and all that it waits for, each after its inputs.
  static void Gather(Op& op, std::vector<Op*>& chain);
  // An input within the chain that cannot be a part of it alone, or null.
  static Operand* FindWantedElsewhere(const std::vector<Op*>& chain);

  Values& values_;
  Profiler& profiler_;
  TilePlanner planner_;
  ChainRunner runner_;
  absl::flat_hash_map<ValueId, OpRef> put_off_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_TILING_TILER_H_
