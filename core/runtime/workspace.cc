#include "core/runtime/workspace.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/os.h"
#include "core/runtime/session.h"

namespace skiff {
namespace {

using Clock = std::chrono::steady_clock;

absl::Status CheckNotStopped(const RunOptions& options) {
  if (options.stop_token.stop_requested()) return absl::CancelledError("the run was cancelled");
  if (options.deadline && Clock::now() >= *options.deadline) {
    return absl::DeadlineExceededError("the run passed its deadline");
  }
  return absl::OkStatus();
}

}  // namespace

Workspace::Workspace(const Program& program, Device& device, int threads, int64_t memory_limit)
    : program_(program),
      graph_(program.graph()),
      budget_(memory_limit),
      context_(device.thread_pool(), threads, budget_),
      arena_(budget_),
      slots_(graph_.values.size()) {}

absl::StatusOr<std::vector<DenseTensor>> Workspace::Run(TensorList inputs,
                                                        const RunOptions& options) {
  const os::FlushSubnormals flush;
  const absl::Cleanup clear = [this] {
    context_.EndKernel();
    for (Slot& slot : slots_) Release(slot);
    arena_.Clear();
    budget_.Reset();
  };
  for (size_t i = 0; i < inputs.size(); ++i) slots_[graph_.inputs[i].value].view = inputs[i];
  SKIFF_RETURN_IF_ERROR(RunNodes(options));
  return TakeResults();
}

absl::Status Workspace::RunNodes(const RunOptions& options) {
  for (size_t position = 0; position < graph_.nodes.size(); ++position) {
    SKIFF_RETURN_IF_ERROR(CheckNotStopped(options));
    const Node& node = graph_.nodes[position];
    // The ops of a model that is called add their own entries.
    const bool is_timed = options.profile != nullptr && node.op != &kCallOp;
    const auto start = is_timed ? Clock::now() : Clock::time_point();
    if (const absl::Status status = RunNode(position, options); !status.ok())
      return frame_.Blame(node, status);
    if (is_timed) {
      const auto time = Clock::now() - start;
      options.profile->push_back({node.origin.label, node.origin.place,
                                  frame_.DescribeInputs() + " -> " + frame_.DescribeOutputs(),
                                  time});
    }
  }
  return absl::OkStatus();
}

absl::Status Workspace::RunNode(size_t position, const RunOptions& options) {
  const Node& node = graph_.nodes[position];
  SKIFF_RETURN_IF_ERROR(frame_.Bind(graph_, node, [this](ValueId id) { return View(id); }));
  SKIFF_RETURN_IF_ERROR(node.op == &kCallOp ? Call(node, options) : RunOp(position));
  context_.EndKernel();
  for (const ValueId id : program_.plan().steps[position].dying) Release(slots_[id]);
  return absl::OkStatus();
}

absl::Status Workspace::RunOp(size_t position) {
  const Node& node = graph_.nodes[position];
  const Program::Binding& binding = program_.binding(position);
  frame_.call().packed = binding.packed.get();
  SKIFF_RETURN_IF_ERROR(InferShapes(*node.op, frame_.call()));
  if (node.op->view_of != kAbsent) {
    ShareMemory(node);
    return absl::OkStatus();
  }
  if (node.op->data_dependent_shape) {
    SKIFF_RETURN_IF_ERROR(binding.kernel.Run(context_, frame_.call()));
    return AdoptAllocatedOutputs(node);
  }
  SKIFF_RETURN_IF_ERROR(PlaceOutputs(node, program_.plan().steps[position]));
  return binding.kernel.Run(context_, frame_.call());
}

absl::Status Workspace::Call(const Node& call, const RunOptions& options) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<DenseTensor> results,
                         call.callee->Run(frame_.inputs(), options));
  for (size_t i = 0; i < results.size(); ++i) {
    Slot& slot = slots_[call.outputs[0][i]];
    slot.view = results[i];
    SKIFF_RETURN_IF_ERROR(Own(slot, results[i]));
  }
  return absl::OkStatus();
}

void Workspace::ShareMemory(const Node& view) {
  const ValueId source = view.input(view.op->view_of)[0];
  Slot& slot = slots_[view.output()];
  slot = slots_[source];
  slot.view = frame_.outputs()[0];
  slot.view.set_data(View(source).bytes());
  if (slot.block != kAbsent) arena_.AddUser(slot.block);
}

absl::Status Workspace::PlaceOutputs(const Node& node, const MemoryPlan::Step& step) {
  const ValueList none;
  MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      slots_[id].view = *output++;
      SKIFF_RETURN_IF_ERROR(Place(slots_[id], program_.plan().escapes[id],
                                  id == node.output() ? step.overwritable : none));
    }
  }
  // Only now are addresses final: the arena may have moved.
  TensorView* input = frame_.inputs().data();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (slots_[id].block != kAbsent) input->set_data(arena_.address(slots_[id].block));
      ++input;
    }
  }
  output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) output++->set_data(View(id).bytes());
  }
  return absl::OkStatus();
}

absl::Status Workspace::Place(Slot& slot, bool escapes, const ValueList& overwritable) {
  if (escapes || !kPackTemporaries) {
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor tensor,
                           DenseTensor::Allocate(slot.view.dtype(), slot.view.shape()));
    return Own(slot, tensor);
  }
  for (const ValueId id : overwritable) {
    const Slot& input = slots_[id];
    if (input.block != kAbsent && arena_.HasOneUser(input.block) &&
        input.view.dtype() == slot.view.dtype() && input.view.size() == slot.view.size()) {
      slot.block = input.block;
      arena_.AddUser(slot.block);
      return absl::OkStatus();
    }
  }
  SKIFF_ASSIGN_OR_RETURN(slot.block, arena_.Allocate(slot.view.byte_size()));
  return absl::OkStatus();
}

absl::Status Workspace::AdoptAllocatedOutputs(const Node& node) {
  const MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      const auto& allocated = context_.allocated_outputs();
      const auto tensor = std::ranges::find(allocated, output->bytes(), &DenseTensor::bytes);
      if (tensor == allocated.end()) return absl::InternalError("the kernel left out an output");
      slots_[id].view = *output++;
      SKIFF_RETURN_IF_ERROR(Own(slots_[id], *tensor));
    }
  }
  return absl::OkStatus();
}

absl::Status Workspace::Own(Slot& slot, const DenseTensor& tensor) {
  SKIFF_RETURN_IF_ERROR(budget_.Take(tensor.byte_size()));
  slot.view.set_data(tensor.bytes());
  slot.owner = tensor.owner();
  slot.charge = tensor.byte_size();
  return absl::OkStatus();
}

void Workspace::Release(Slot& slot) {
  if (slot.block != kAbsent) arena_.RemoveUser(std::exchange(slot.block, kAbsent));
  if (slot.owner.use_count() == 1) budget_.Return(slot.charge);
  slot.owner = nullptr;
}

absl::StatusOr<std::vector<DenseTensor>> Workspace::TakeResults() {
  std::vector<DenseTensor> results;
  for (const Port& output : graph_.outputs) {
    const Slot& slot = slots_[output.value];
    const TensorView view = View(output.value);
    if (slot.owner.use_count() == 1) {
      results.emplace_back(view.dtype(), view.shape(), slot.owner.get(), slot.owner);
    } else {
      SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(view));
      results.push_back(std::move(copy));
    }
  }
  return results;
}

TensorView Workspace::View(ValueId id) const {
  if (const DenseTensor* constant = graph_.constant(id)) return *constant;
  TensorView view = slots_[id].view;
  if (slots_[id].block != kAbsent) view.set_data(arena_.address(slots_[id].block));
  return view;
}

}  // namespace skiff
