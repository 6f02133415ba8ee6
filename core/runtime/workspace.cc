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
  const auto& [backend, precision] = settings.target;
  SKIFF_ASSIGN_OR_RETURN(auto queue, backend->OpenQueue(settings.device_memory_limit, precision));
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

absl::StatusOr<std::vector<DenseTensor>> Workspace::Run(TensorList inputs, OnDevice on_device,
                                                        const RunOptions& options) {
  const os::FlushSubnormals flush;
  const absl::Cleanup end = [this] { EndRun(); };
  for (size_t i = 0; i < inputs.size(); ++i) {
    Slot& slot = executor_.values().input(i);
    slot.view = inputs[i];
    if (!on_device.empty() && on_device[i]) slot.memory = Slot::Memory::kDevice;
  }
  SKIFF_RETURN_IF_ERROR(parallel_ != nullptr ? parallel_->Run(options) : executor_.Run(options));
  return queue_ != nullptr && options.output_device == device_ ? TakeResultsOnDevice()
                                                               : TakeResults(options);
}

absl::StatusOr<std::vector<DenseTensor>> Workspace::TakeResults(const RunOptions& options) {
  Values& values = executor_.values();
  Profiler profiler(options.profile, queue_.get());
  std::vector<DenseTensor> results;
  for (const Port& output : plan_.graph.outputs) {
    Slot& slot = values[output.value];
    if (values.IsOnDevice(output.value)) {
      profiler.Start();
      SKIFF_ASSIGN_OR_RETURN(slot, values.Download(output.value));
      if (profiler.is_on()) {
        SKIFF_RETURN_IF_ERROR(
            profiler.Record({std::string(kDownloadOp.name)}, slot.view.Describe(), device_));
      }
    }
    const TensorView view = values.View(output.value);
    if (slot.owner.use_count() == 1 && slot.memory == Slot::Memory::kHost) {
      results.emplace_back(view.dtype(), view.shape(), slot.owner.get(), slot.owner);
    } else {
      SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(view));
      results.push_back(std::move(copy));
    }
  }
  return results;
}

// All are allocated before any copy is queued, since a failure frees those that there are.
absl::StatusOr<std::vector<DenseTensor>> Workspace::TakeResultsOnDevice() {
  const Values& values = executor_.values();
  std::vector<DenseTensor> results;
  for (const Port& output : plan_.graph.outputs) {
    const TensorView view = values.View(output.value);
    SKIFF_ASSIGN_OR_RETURN(DenseTensor result, queue_->AllocateResult(view.dtype(), view.shape()));
    results.push_back(std::move(result));
  }
  for (size_t i = 0; const DenseTensor& result : results) {
    const ValueId id = plan_.graph.outputs[i++].value;
    if (values.IsOnDevice(id)) {
      queue_->Copy(result.bytes(), values.View(id).bytes(), result.byte_size());
    } else {
      queue_->Upload(result.bytes(), values.View(id).bytes(), result.byte_size());
    }
  }
  SKIFF_RETURN_IF_ERROR(queue_->Wait());
  return results;
}

void Workspace::EndRun() {
  // After a failure, queued work may still be reading the caller's tensors.
  if (queue_ != nullptr) queue_->Wait().IgnoreError();
  context_.EndKernel();
  context_.arrays().clear();
  executor_.Clear();
  if (parallel_ != nullptr) parallel_->EndRun();
  arena_.Clear();
  budget_.Reset();
  if (queue_ != nullptr) queue_->EndRun();
}

}  // namespace skiff
