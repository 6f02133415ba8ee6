// An op whose result would not fit in the cache is put off until that result is wanted. By then it
// may have readers that were put off too, and they all run as one pipeline.
#include <algorithm>
#include <ranges>
#include <utility>

#include "core/runtime/executor.h"

namespace skiff {
namespace {

// A pipeline ends at its first small result past the one length, and at the other at the latest.
constexpr int kUsualStages = 10;
constexpr int kMostStages = 20;

bool IsImages(const TensorView& tensor) {
  return tensor.rank() == 4 && tensor.dtype() == DataType::kFloat32 && !tensor.empty();
}

}  // namespace

absl::Status Executor::ResolveArguments(size_t position) {
  const Node& node = graph_.nodes[position];
  const bool has_regions = program_.binding(position).kernel.has_regions();
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
    const Use use = i < node.op->inputs.size() ? node.op->inputs[i].use : Use::kHostValues;
    const bool can_wait = use == Use::kValues ? has_regions : use != Use::kHostValues;
    if (ids == nullptr || can_wait) continue;
    for (const ValueId id : *ids) SKIFF_RETURN_IF_ERROR(Resolve(slots_[id]));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Executor::TryToDefer(size_t position) {
  const Node& node = graph_.nodes[position];
  const TensorView& out = frame_.outputs()[0];
  const auto is_deferred = [&](ValueId id) { return slots_[id].deferred != nullptr; };
  const bool reads_deferred = deferred_count_ > 0 && std::ranges::any_of(node.Uses(), is_deferred);
  RegionResult kernel;
  // A result that could never be held is an error even so: it would take as long to compute.
  if (IsImages(out) && (reads_deferred || planner_.IsLarge(out.byte_size())) &&
      context_.budget().Allows(out.byte_size())) {
    kernel = program_.binding(position).kernel.Regions(frame_.call());
  }
  if (kernel != nullptr && kernel->fixed_bytes <= planner_.MostFixedBytes()) {
    SKIFF_RETURN_IF_ERROR(Defer(node, std::move(kernel)));
    return true;
  }
  if (!reads_deferred) return false;
  TensorView* input = frame_.inputs().data();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      SKIFF_RETURN_IF_ERROR(Resolve(slots_[id]));
      *input++ = View(id);
    }
  }
  return false;
}

absl::Status Executor::Defer(const Node& node, RegionResult kernel) {
  const TensorView& out = frame_.outputs()[0];
  Slot& slot = slots_[node.output()] = {.view = out, .deferred = std::make_shared<Deferred>()};
  ++deferred_count_;
  Deferred& op = *slot.deferred;
  op.id = node.output();
  op.result.view = out;
  op.fixed_bytes = kernel->fixed_bytes;
  bool grows = false;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (kernel->access(op.inputs.size()) == RegionKernel::Access::kWhole) {
        SKIFF_RETURN_IF_ERROR(Resolve(slots_[id]));
      }
      const Slot& input = op.inputs.emplace_back(Share(id));
      if (input.deferred == nullptr || input.deferred->kernel == nullptr) continue;
      op.length = std::max(op.length, input.deferred->length + 1);
      op.fixed_bytes = std::max(op.fixed_bytes, input.deferred->fixed_bytes + kernel->fixed_bytes);
      grows |= out.size() >= input.view.size();
    }
  }
  op.kernel = std::move(kernel);
  op.is_due = plan_.escapes[op.id] || !planner_.IsLarge(out.byte_size()) ||
              op.fixed_bytes > planner_.MostFixedBytes() ||
              op.length >= (grows ? kMostStages : kUsualStages);
  return absl::OkStatus();
}

absl::Status Executor::Resolve(Slot& slot) {
  if (slot.deferred == nullptr) return absl::OkStatus();
  if (slot.deferred->kernel != nullptr) SKIFF_RETURN_IF_ERROR(Compute(*slot.deferred));
  Slot result = Share(slot.deferred->result);
  Release(slot);
  slot = std::move(result);
  return absl::OkStatus();
}

void Executor::Gather(Deferred& op, std::vector<Deferred*>& ops) {
  for (const Slot& input : op.inputs) {
    Deferred* source = input.deferred.get();
    if (source != nullptr && source->kernel != nullptr && std::ranges::count(ops, source) == 0) {
      Gather(*source, ops);
    }
  }
  ops.push_back(&op);
}

Executor::Slot* Executor::FindWantedElsewhere(const std::vector<Deferred*>& ops) {
  absl::flat_hash_map<const Deferred*, int> readers;
  for (const Deferred* op : ops) {
    for (const Slot& input : op->inputs) ++readers[input.deferred.get()];
  }
  for (Deferred* op : ops | std::views::reverse) {
    for (Slot& input : op->inputs) {
      if (input.deferred == nullptr) continue;
      const bool is_computed = input.deferred->kernel == nullptr;
      if (is_computed || input.deferred.use_count() > readers[input.deferred.get()]) return &input;
    }
  }
  return nullptr;
}

absl::Status Executor::Compute(Deferred& last) {
  std::vector<Deferred*> ops;
  for (;; ops.clear()) {
    Gather(last, ops);
    Slot* shared = FindWantedElsewhere(ops);
    if (shared == nullptr) break;
    SKIFF_RETURN_IF_ERROR(Resolve(*shared));
  }
  SKIFF_RETURN_IF_ERROR(Place(last.id, last.result, {}));

  std::vector<PipelineStage> stages;
  for (const Deferred* op : ops) {
    PipelineStage& stage = stages.emplace_back(
        PipelineStage{op->kernel.get(), Images::Of(op->result.view, DataFormat::kNhwc)});
    for (const Slot& input : op->inputs) {
      const auto source = std::ranges::find(ops, input.deferred.get());
      stage.inputs.push_back(
          {source != ops.end() ? static_cast<int>(source - ops.begin()) : kAbsent, View(input)});
    }
  }
  const bool is_timed = last.profile != nullptr;
  const Clock::time_point start = is_timed ? Clock::now() : Clock::time_point();
  std::vector<double> shares;
  auto* out = const_cast<float*>(View(last.result).data<float>());
  SKIFF_RETURN_IF_ERROR(
      pipeline_.Run(stages, planner_.Cut(stages), out, is_timed ? &shares : nullptr));
  if (is_timed) {
    const Clock::duration time = Clock::now() - start;
    pipeline_time_ += time;
    for (size_t i = 0; i < ops.size(); ++i) {
      (*last.profile)[ops[i]->profile_entry].time +=
          std::chrono::duration_cast<Clock::duration>(time * shares[i]);
    }
  }
  last.kernel = nullptr;
  for (Slot& input : last.inputs) Release(input);
  return absl::OkStatus();
}

void Executor::Drop(std::shared_ptr<Deferred>& owner) {
  const std::shared_ptr<Deferred> op = std::move(owner);
  if (op.use_count() > 1) return;
  for (Slot& input : op->inputs) Release(input);
  Release(op->result);
  --deferred_count_;
}

}  // namespace skiff
