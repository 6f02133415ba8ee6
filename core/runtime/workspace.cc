#include "core/runtime/workspace.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/os.h"

namespace skiff {
namespace {

TilePlanner PlannerFor(const Workspace::Settings& settings) {
  return {settings.processor.cache_bytes, settings.threads};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::Create(const Plan& plan,
                                                             const Settings& settings) {
  SKIFF_ASSIGN_OR_RETURN(auto queue,
                         settings.target.backend->OpenQueue(settings.device_memory_limit));
  return std::unique_ptr<Workspace>(new Workspace(plan, settings, std::move(queue)));
}

Workspace::Workspace(const Plan& plan, const Settings& settings, std::unique_ptr<DeviceQueue> queue)
    : plan_(plan),
      device_(settings.target.backend->device()),
      budget_(settings.host_memory_limit),
      context_(*settings.processor.pool, settings.threads, budget_),
      arena_(budget_),
      queue_(std::move(queue)),
      executor_(plan, plan.lifetimes, {context_, arena_, queue_.get()}, PlannerFor(settings)) {
  if (settings.schedule == nullptr) return;
  parallel_ = std::make_unique<ParallelEngine>(plan, *settings.schedule, executor_.values(),
                                               *settings.processor.pool, PlannerFor(settings));
}

absl::StatusOr<std::vector<DenseTensor>> Workspace::Run(absl::Span<const RunInputs> runs,
                                                        const RunOptions& options) {
  const os::FlushSubnormals flush;
  std::vector<DenseTensor> results;
  // After a failure too, queued work may be using the caller's tensors and the results.
  const absl::Cleanup wait = [this] {
    if (queue_ != nullptr) queue_->Wait().IgnoreError();
  };
  for (const RunInputs& inputs : runs) SKIFF_RETURN_IF_ERROR(Queue(inputs, options, results));
  if (queue_ != nullptr) SKIFF_RETURN_IF_ERROR(queue_->Wait());
  return results;
}

absl::Status Workspace::Queue(const RunInputs& inputs, const RunOptions& options,
                              std::vector<DenseTensor>& results) {
  const absl::Cleanup end = [this] { EndRun(); };
  for (size_t i = 0; i < inputs.tensors.size(); ++i) {
    Slot& slot = executor_.values().input(i);
    slot.view = inputs.tensors[i];
    if (!inputs.on_device.empty() && inputs.on_device[i]) slot.memory = Slot::Memory::kDevice;
  }
  SKIFF_RETURN_IF_ERROR(parallel_ != nullptr ? parallel_->Run(options) : executor_.Run(options));
  const bool stays = queue_ != nullptr && options.output_device == device_;
  for (const Port& output : plan_.graph.outputs) {
    SKIFF_RETURN_IF_ERROR(stays ? TakeResultOnDevice(output.value, results)
                                : TakeResult(output.value, options, results));
  }
  return absl::OkStatus();
}

absl::Status Workspace::TakeResult(ValueId id, const RunOptions& options,
                                   std::vector<DenseTensor>& results) {
  Values& values = executor_.values();
  const Slot& slot = values[id];
  const TensorView view = values.View(id);
  if (slot.owner.use_count() == 1 && slot.memory == Slot::Memory::kHost) {
    results.emplace_back(view.dtype(), view.shape(), slot.owner.get(), slot.owner);
    return absl::OkStatus();
  }
  if (!values.IsOnDevice(id)) {
    SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(view));
    results.push_back(std::move(copy));
    return absl::OkStatus();
  }
  Profiler profiler(options.profile, queue_.get());
  profiler.Start();
  SKIFF_RETURN_IF_ERROR(budget_.Take(view.byte_size()));
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor copy, DenseTensor::Allocate(view.dtype(), view.shape()));
  queue_->Download(results.emplace_back(copy).bytes(), view.bytes(), view.byte_size());
  return profiler.is_on()
             ? profiler.Record({std::string(kDownloadOp.name)}, view.Describe(), device_)
             : absl::OkStatus();
}

absl::Status Workspace::TakeResultOnDevice(ValueId id, std::vector<DenseTensor>& results) {
  const Values& values = executor_.values();
  const TensorView view = values.View(id);
  SKIFF_ASSIGN_OR_RETURN(DenseTensor result, queue_->AllocateResult(view.dtype(), view.shape()));
  results.push_back(std::move(result));
  if (values.IsOnDevice(id)) {
    queue_->Copy(results.back().bytes(), view.bytes(), view.byte_size());
  } else {
    queue_->Upload(results.back().bytes(), view.bytes(), view.byte_size());
  }
  return absl::OkStatus();
}

void Workspace::EndRun() {
  context_.EndKernel();
  context_.arrays().clear();
  executor_.Clear();
  if (parallel_ != nullptr) parallel_->EndRun();
  arena_.Clear();
  budget_.Reset();
  if (queue_ != nullptr) queue_->EndRun();
}

}  // namespace skiff
