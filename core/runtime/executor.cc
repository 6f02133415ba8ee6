#include "core/runtime/executor.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"

namespace skiff {
namespace {

using enum Step::Action;

absl::StatusOr<bool> IsTrue(const TensorView& condition) {
  if (condition.size() == 1) return condition.at(0).real() != 0;
  return InvalidArgument("the condition is ", condition.Describe(), ", not one element");
}

}  // namespace

absl::Status Executor::Run(const RunOptions& options) {
  for (size_t position = 0; position < plan_.steps.size(); ++position) {
    SKIFF_RETURN_IF_ERROR(RunStep(position, options));
  }
  for (const Port& output : plan_.graph.outputs)
    SKIFF_RETURN_IF_ERROR(tiler_.Compute(output.value));
  return absl::OkStatus();
}

absl::Status Executor::RunStep(size_t position, const RunOptions& options) {
  StopSignals& stop = values_.resources().host.stop();
  stop = {&options.stop_token, options.deadline};
  SKIFF_RETURN_IF_ERROR(stop.Check());
  const Node& node = plan_.graph.nodes[position];
  const Step& step = plan_.steps[position];
  profiler_ = {options.profile, values_.resources().queue};
  if (!tiler_.is_idle()) {
    const absl::Status status = tiler_.ComputeArguments(node, step);
    if (!status.ok()) return WithContext(status, node.origin.ToString());
  }

  if (profiler_.is_on()) profiler_.Start();
  if (const absl::Status status = Perform(position, options); !status.ok()) {
    return frame_.Explain(status, node);
  }
  values_.resources().host.EndKernel();
  for (const ValueId id : values_.lifetimes().at[position].dying) {
    if (!tiler_.is_idle()) tiler_.Drop(id);
    values_.Release(values_[id]);
  }
  // A copy records itself if there was one to make, as do the ops within a body or a call.
  if (profiler_.is_on() && (step.kernel != nullptr || step.action == kView)) {
    SKIFF_RETURN_IF_ERROR(profiler_.Record(
        node.origin, frame_.DescribeInputs() + " -> " + frame_.DescribeOutputs(), node.device));
  }

  if (tiler_.is_idle() || step.action != kRunOrTile) return absl::OkStatus();
  const absl::Status status = tiler_.ComputeIfDue(node.output());
  return status.ok() ? status : WithContext(status, frame_.Describe(node));
}

void Executor::Clear() {
  tiler_.DropAll();
  values_.ReleaseAll();
  for (const auto& [plan, body] : bodies_) {
    if (body != nullptr) body->Clear();
  }
}

absl::Status Executor::Perform(size_t position, const RunOptions& options) {
  const Node& node = plan_.graph.nodes[position];
  const Step& step = plan_.steps[position];
  SKIFF_RETURN_IF_ERROR(
      frame_.Bind(plan_.graph, node, [this](ValueId id) { return values_.View(id); }));
  if (step.kernel != nullptr || step.action == kView) {
    frame_.call().packed = step.packed.get();
    SKIFF_RETURN_IF_ERROR(InferShapes(*node.op, frame_.call()));
  }
  switch (step.action) {
    case kRunOrTile: {
      SKIFF_ASSIGN_OR_RETURN(const bool is_put_off, tiler_.TryToPutOff(node, step, frame_));
      if (is_put_off) return absl::OkStatus();
      [[fallthrough]];
    }
    case kRunOnHost:
    case kRunOnDevice:
      return RunKernel(node, step, values_.lifetimes().at[position].overwritable);
    case kRunAndAdopt:
      return RunAndAdopt(node, step);
    case kView:
      values_[node.output()] = values_.Share(node.input(node.op->view_of)[0]);
      values_[node.output()].view.set_shape(frame_.outputs()[0].shape());
      return absl::OkStatus();
    case kUpload:
    case kDownload:
      return Copy(node, /*to_device=*/step.action == kUpload);
    case kBranch:
      return Branch(node, step, options);
    case kLoop:
      return Loop(node, step, options);
    case kCall:
      break;
  }
  return Call(node, options);
}

absl::Status Executor::RunKernel(const Node& node, const Step& step,
                                 const ValueList& overwritable) {
  const bool is_on_device = step.action == kRunOnDevice;
  const ValueList none;
  MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      Slot& slot = values_[id];
      slot.view = *output++;
      const ValueList& reusable = id == node.output() ? overwritable : none;
      SKIFF_RETURN_IF_ERROR(is_on_device ? values_.AllocateOnDevice(slot, reusable)
                                         : values_.Allocate(id, slot, reusable));
    }
  }
  // Only now are addresses final: the arena may have moved.
  const RunResources& resources = values_.resources();
  TensorView* input = frame_.inputs().data();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (values_[id].block != kAbsent) input->set_data(resources.arena.address(values_[id].block));
      ++input;
    }
  }
  output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) output++->set_data(values_.View(values_[id]).bytes());
  }

  absl::Status status = step.kernel->Run({resources.host, resources.queue}, frame_.call());
  if (is_on_device) resources.queue->EndKernel([&] { return frame_.Describe(node); });
  return status;
}

absl::Status Executor::RunAndAdopt(const Node& node, const Step& step) {
  CpuContext& host = values_.resources().host;
  SKIFF_RETURN_IF_ERROR(step.kernel->Run({host}, frame_.call()));
  const std::vector<DenseTensor>& allocated = host.allocated_outputs();
  const MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      const auto tensor = std::ranges::find(allocated, output->bytes(), &DenseTensor::bytes);
      if (tensor == allocated.end()) return absl::InternalError("the kernel left out an output");
      values_[id].view = *output++;
      SKIFF_RETURN_IF_ERROR(values_.Adopt(values_[id], *tensor));
    }
  }
  return absl::OkStatus();
}

absl::Status Executor::Copy(const Node& node, bool to_device) {
  const ValueId id = node.input(0)[0];
  Slot& copy = values_[node.output()];
  if (values_.IsOnDevice(id) == to_device) {
    copy = values_.Share(id);
    return absl::OkStatus();
  }
  SKIFF_ASSIGN_OR_RETURN(copy, to_device ? values_.Upload(id) : values_.Download(id));
  return profiler_.is_on() ? profiler_.Record(node.origin, copy.view.Describe(), node.device)
                           : absl::OkStatus();
}

absl::Status Executor::Branch(const Node& node, const Step& step, const RunOptions& options) {
  SKIFF_ASSIGN_OR_RETURN(const bool holds, IsTrue(values_.View(node.input(0)[0])));
  const size_t chosen = holds ? 0 : 1;
  return RunWithin(*step.bodies[chosen], node.input(1 + chosen), node, options);
}

absl::Status Executor::RunWithin(const Plan& plan, const ValueList& arguments, const Node& node,
                                 const RunOptions& options) {
  Executor& body = ExecutorOf(plan);
  for (size_t i = 0; const ValueId id : arguments) body.values_.input(i++) = values_.Share(id);
  SKIFF_RETURN_IF_ERROR(body.Run(options));
  for (size_t i = 0; const ValueId id : node.outputs[0])
    values_[id] = body.values_.Share(body.Output(i++));
  body.Clear();
  return absl::OkStatus();
}

// Between iterations, the carried values are in the slots of the node's results. Each moves into
// the body rather than being shared with it, so that an op there may update it in place.
absl::Status Executor::Loop(const Node& node, const Step& step, const RunOptions& options) {
  const ValueList& arguments = node.input(1);
  const ValueList& carried = node.outputs[0];
  Executor& body = ExecutorOf(*step.bodies[0]);
  for (size_t i = 0; i < carried.size(); ++i) values_[carried[i]] = values_.Share(arguments[i]);
  SKIFF_ASSIGN_OR_RETURN(bool go_on, IsTrue(values_.View(node.input(0)[0])));
  while (go_on) {
    SKIFF_RETURN_IF_ERROR(values_.resources().host.stop().Check());
    for (size_t i = 0; i < arguments.size(); ++i) {
      body.values_.input(i) =
          i < carried.size() ? std::exchange(values_[carried[i]], {}) : values_.Share(arguments[i]);
    }
    SKIFF_RETURN_IF_ERROR(body.Run(options));
    SKIFF_ASSIGN_OR_RETURN(go_on, IsTrue(body.values_.View(body.Output(0))));
    for (size_t i = 0; i < carried.size(); ++i)
      values_[carried[i]] = body.values_.Share(body.Output(1 + i));
    body.Clear();
  }
  return absl::OkStatus();
}

absl::Status Executor::Call(const Node& node, const RunOptions& options) {
  const ValueList& arguments = node.input(0);
  if (const DeviceQueue* queue = values_.resources().queue) {
    SKIFF_ASSIGN_OR_RETURN(const Plan* plan, node.callee->PlanOn(*queue, frame_.inputs()));
    if (plan != nullptr) return RunWithin(*plan, arguments, node, options);
  }
  std::vector<Slot> copies;
  const absl::Cleanup release = [&] {
    for (Slot& copy : copies) values_.Release(copy);
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!values_.IsOnDevice(arguments[i])) continue;
    SKIFF_ASSIGN_OR_RETURN(copies.emplace_back(), values_.Download(arguments[i]));
    frame_.inputs()[i] = copies.back().view;
  }
  SKIFF_ASSIGN_OR_RETURN(const std::vector<DenseTensor> results,
                         node.callee->Call(frame_.inputs(), options));
  for (size_t i = 0; i < results.size(); ++i) {
    Slot& slot = values_[node.outputs[0][i]];
    slot.view = results[i];
    SKIFF_RETURN_IF_ERROR(values_.Adopt(slot, results[i]));
  }
  return absl::OkStatus();
}

Executor& Executor::ExecutorOf(const Plan& body) {
  std::unique_ptr<Executor>& executor = bodies_[&body];
  if (executor == nullptr) {
    executor =
        std::make_unique<Executor>(body, body.lifetimes, values_.resources(), tiler_.planner());
  }
  return *executor;
}

}  // namespace skiff
