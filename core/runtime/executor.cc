#include "core/runtime/executor.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/device/cuda_context.h"
#include "core/runtime/session.h"

namespace skiff {
namespace {

absl::Status CheckNotStopped(const RunOptions& options) {
  if (options.stop_token.stop_requested()) return absl::CancelledError("the run was cancelled");
  if (options.deadline && std::chrono::steady_clock::now() >= *options.deadline) {
    return absl::DeadlineExceededError("the run passed its deadline");
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> IsTrue(const TensorView& condition) {
  if (condition.size() == 1) return condition.at(0).real() != 0;
  return InvalidArgument("the condition is ", condition.Describe(), ", not one element");
}

}  // namespace

Executor::Executor(const Program& program, const MemoryPlan& plan, CpuContext& context,
                   PipelinePlanner planner, Arena& arena, CudaContext* cuda)
    : program_(program),
      graph_(program.graph()),
      plan_(plan),
      context_(context),
      planner_(planner),
      arena_(arena),
      cuda_(cuda),
      pipeline_(context),
      slots_(graph_.values.size()) {}

void Executor::Feed(size_t input, const TensorView& view) { InputSlot(input).view = view; }

void Executor::Clear() {
  for (Slot& slot : slots_) Release(slot);
  for (const auto& [program, body] : bodies_) body->Clear();
}

absl::Status Executor::Run(const RunOptions& options) {
  for (size_t position = 0; position < graph_.nodes.size(); ++position) {
    SKIFF_RETURN_IF_ERROR(Step(position, options));
  }
  for (const Port& output : graph_.outputs) SKIFF_RETURN_IF_ERROR(Resolve(slots_[output.value]));
  return absl::OkStatus();
}

absl::Status Executor::RunStrand(const Strand& strand, Executor& shared, BlockPool& blocks,
                                 const RunOptions& options) {
  blocks_ = &blocks;
  for (const ValueId id : strand.imports) slots_[id] = shared.slots_[id];
  for (const int position : strand.positions) SKIFF_RETURN_IF_ERROR(Step(position, options));
  for (const ValueId id : strand.imports) Release(id);
  for (const ValueId id : strand.exports) {
    SKIFF_ASSIGN_OR_RETURN(shared.slots_[id], Export(id));
  }
  return absl::OkStatus();
}

absl::Status Executor::Step(size_t position, const RunOptions& options) {
  SKIFF_RETURN_IF_ERROR(CheckNotStopped(options));
  const Node& node = graph_.nodes[position];
  if (cuda_ != nullptr) SKIFF_RETURN_IF_ERROR(Stage(position, options));
  if (deferred_count_ > 0) {
    const absl::Status status = ResolveArguments(position);
    if (!status.ok()) return WithContext(status, node.origin.ToString());
  }
  // The ops within a call, a branch or a loop add their own entries.
  const bool is_timed = options.profile != nullptr && !node.is_control_flow();
  const auto start = is_timed ? Clock::now() : Clock::time_point();
  pipeline_time_ = {};
  if (const absl::Status status = RunNode(position, options); !status.ok()) {
    return frame_.Explain(status, node);
  }
  const Program::Binding& binding = program_.binding(position);
  if (is_timed) {
    SKIFF_RETURN_IF_ERROR(Record(options, node.origin,
                                 frame_.DescribeInputs() + " -> " + frame_.DescribeOutputs(),
                                 binding.cuda_kernel != nullptr, start + pipeline_time_));
  }
  if (!binding.kernel.has_regions() || slots_[node.output()].deferred == nullptr)
    return absl::OkStatus();
  Slot& slot = slots_[node.output()];
  slot.deferred->profile = options.profile;
  if (is_timed) slot.deferred->profile_entry = options.profile->size() - 1;
  const absl::Status status = slot.deferred->is_due ? Resolve(slot) : absl::OkStatus();
  return status.ok() ? status : WithContext(status, frame_.Describe(node));
}

absl::Status Executor::Record(const RunOptions& options, const Origin& origin, std::string shapes,
                              bool on_gpu, Clock::time_point start) {
  if (options.profile == nullptr) return absl::OkStatus();
  if (on_gpu) SKIFF_RETURN_IF_ERROR(cuda_->Wait());
  options.profile->push_back({origin.label, origin.place, std::move(shapes), Clock::now() - start,
                              on_gpu ? cuda_->gpu().place() : skiff::Place()});
  return absl::OkStatus();
}

absl::Status Executor::RunNode(size_t position, const RunOptions& options) {
  const Node& node = graph_.nodes[position];
  SKIFF_RETURN_IF_ERROR(frame_.Bind(graph_, node, [this](ValueId id) { return View(id); }));
  SKIFF_RETURN_IF_ERROR(!node.is_control_flow() ? RunOp(position)
                        : node.op == &kIfOp     ? Branch(position, options)
                        : node.op == &kWhileOp  ? Loop(position, options)
                                                : Call(node, options));
  context_.EndKernel();
  for (const ValueId id : plan_.steps[position].dying) Release(id);
  return absl::OkStatus();
}

absl::Status Executor::RunOp(size_t position) {
  const Node& node = graph_.nodes[position];
  const Program::Binding& binding = program_.binding(position);
  frame_.call().packed = binding.packed.get();
  SKIFF_RETURN_IF_ERROR(InferShapes(*node.op, frame_.call()));
  if (node.op->view_of != kAbsent) {
    Slot& slot = slots_[node.output()] = Share(node.input(node.op->view_of)[0]);
    slot.view.set_shape(frame_.outputs()[0].shape());
    return absl::OkStatus();
  }
  if (binding.cuda_kernel != nullptr) return RunOnGpu(node, *binding.cuda_kernel);
  if (node.op->data_dependent_shape) {
    SKIFF_RETURN_IF_ERROR(binding.kernel.Run(context_, frame_.call()));
    return AdoptAllocatedOutputs(node);
  }
  if (binding.kernel.has_regions() && cuda_ == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(const bool is_deferred, TryToDefer(position));
    if (is_deferred) return absl::OkStatus();
  }
  SKIFF_RETURN_IF_ERROR(PlaceOutputs(node, plan_.steps[position]));
  return binding.kernel.Run(context_, frame_.call());
}

absl::Status Executor::Call(const Node& call, RunOptions options) {
  options.output_device = {};
  SKIFF_ASSIGN_OR_RETURN(const std::vector<DenseTensor> results,
                         call.callee->Run(frame_.inputs(), options));
  for (size_t i = 0; i < results.size(); ++i) {
    Slot& slot = slots_[call.outputs[0][i]];
    slot.view = results[i];
    SKIFF_RETURN_IF_ERROR(Own(slot, results[i]));
  }
  return absl::OkStatus();
}

absl::Status Executor::Branch(size_t position, const RunOptions& options) {
  const Node& node = graph_.nodes[position];
  SKIFF_ASSIGN_OR_RETURN(const bool holds, IsTrue(View(node.input(0)[0])));
  const size_t chosen = holds ? 0 : 1;
  Executor& body = BodyOf(position, chosen);
  for (size_t i = 0; const ValueId id : node.input(1 + chosen)) body.InputSlot(i++) = Share(id);
  SKIFF_RETURN_IF_ERROR(body.Run(options));
  for (size_t i = 0; const ValueId id : node.outputs[0]) slots_[id] = body.Share(body.Output(i++));
  body.Clear();
  return absl::OkStatus();
}

// Between passes, the carried values are in the slots of the node's results. Each moves into the
// body rather than being shared with it, so that an op there may update it in place.
absl::Status Executor::Loop(size_t position, const RunOptions& options) {
  const Node& node = graph_.nodes[position];
  const ValueList& arguments = node.input(1);
  const ValueList& carried = node.outputs[0];
  Executor& body = BodyOf(position, 0);
  for (size_t i = 0; i < carried.size(); ++i) slots_[carried[i]] = Share(arguments[i]);
  SKIFF_ASSIGN_OR_RETURN(bool go_on, IsTrue(View(node.input(0)[0])));
  while (go_on) {
    SKIFF_RETURN_IF_ERROR(CheckNotStopped(options));
    for (size_t i = 0; i < arguments.size(); ++i) {
      body.InputSlot(i) =
          i < carried.size() ? std::exchange(slots_[carried[i]], {}) : Share(arguments[i]);
    }
    SKIFF_RETURN_IF_ERROR(body.Run(options));
    SKIFF_RETURN_IF_ERROR(body.BringToHost(body.Output(0), options));
    SKIFF_ASSIGN_OR_RETURN(go_on, IsTrue(body.View(body.Output(0))));
    for (size_t i = 0; i < carried.size(); ++i) slots_[carried[i]] = body.Share(body.Output(1 + i));
    body.Clear();
  }
  return absl::OkStatus();
}

Executor& Executor::BodyOf(size_t position, size_t body) {
  const Program& program = *program_.binding(position).bodies[body];
  if (!bodies_.contains(&program)) {
    bodies_.emplace(&program, std::make_unique<Executor>(program, program.plan(), context_,
                                                         planner_, arena_, cuda_));
  }
  return *bodies_[&program];
}

absl::Status Executor::PlaceOutputs(const Node& node, const MemoryPlan::Step& step) {
  const ValueList none;
  MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      slots_[id].view = *output++;
      SKIFF_RETURN_IF_ERROR(Place(id, slots_[id], id == node.output() ? step.overwritable : none));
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

absl::Status Executor::Place(ValueId id, Slot& slot, const ValueList& overwritable) {
  if (plan_.escapes[id] || !kPackTemporaries) {
    const bool is_export = plan_.escapes[id] && !program_.plan().escapes[id];
    if (is_export && slot.view.byte_size() >= BlockPool::kLeastBytes) {
      SKIFF_ASSIGN_OR_RETURN(slot.owner, blocks_->Lend(slot.view.byte_size()));
      slot.view.set_data(slot.owner.get());
      slot.charge = 0;
      slot.is_on_loan = true;
      return absl::OkStatus();
    }
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor tensor,
                           DenseTensor::Allocate(slot.view.dtype(), slot.view.shape()));
    return Own(slot, tensor);
  }
  for (const ValueId dying : overwritable) {
    const Slot& input = slots_[dying];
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

absl::Status Executor::AdoptAllocatedOutputs(const Node& node) {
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

absl::Status Executor::Own(Slot& slot, const DenseTensor& tensor) {
  SKIFF_RETURN_IF_ERROR(context_.budget().Take(tensor.byte_size()));
  slot.view.set_data(tensor.bytes());
  slot.owner = tensor.owner();
  slot.charge = tensor.byte_size();
  return absl::OkStatus();
}

absl::StatusOr<Executor::Slot> Executor::Export(ValueId id) {
  if (slots_[id].block == kAbsent) return std::exchange(slots_[id], {});
  // Only the results of a branch or a loop get here: the plan keeps the rest out of the arena.
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor copy, DenseTensor::CopyOf(View(id)));
  Release(id);
  Slot slot = {copy};
  SKIFF_RETURN_IF_ERROR(Own(slot, copy));
  return slot;
}

Executor::Slot Executor::Share(ValueId id) {
  if (const DenseTensor* constant = graph_.constant(id)) return {*constant};
  return Share(slots_[id]);
}

Executor::Slot Executor::Share(const Slot& slot) {
  if (slot.block != kAbsent) arena_.AddUser(slot.block);
  return slot;
}

void Executor::Release(Slot& slot) {
  if (slot.deferred != nullptr) Drop(slot.deferred);
  if (slot.block != kAbsent) arena_.RemoveUser(std::exchange(slot.block, kAbsent));
  if (slot.owner.use_count() == 1) context_.budget().Return(slot.charge);
  slot.owner = nullptr;
  slot.is_on_loan = false;
  slot.on_gpu = nullptr;
  slot.is_on_host = true;
}

absl::StatusOr<std::vector<DenseTensor>> Executor::TakeResults(const RunOptions& options) {
  std::vector<DenseTensor> results;
  for (const Port& output : graph_.outputs) {
    SKIFF_RETURN_IF_ERROR(BringToHost(output.value, options));
    const Slot& slot = slots_[output.value];
    const TensorView view = View(output.value);
    if (slot.owner.use_count() == 1 && !slot.is_on_loan) {
      results.emplace_back(view.dtype(), view.shape(), slot.owner.get(), slot.owner);
    } else {
      SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(view));
      results.push_back(std::move(copy));
    }
  }
  return results;
}

TensorView Executor::View(ValueId id) const {
  if (const DenseTensor* constant = graph_.constant(id)) return *constant;
  return View(slots_[id]);
}

TensorView Executor::View(const Slot& slot) const {
  TensorView view = slot.view;
  if (slot.block != kAbsent) view.set_data(arena_.address(slot.block));
  return view;
}

}  // namespace skiff
