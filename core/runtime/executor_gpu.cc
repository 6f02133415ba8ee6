// The part of an executor that runs nodes on a GPU, and moves values to where they are wanted.
#include "core/backends/cuda/kernel_registry.h"
#include "core/device/cuda_context.h"
#include "core/runtime/executor.h"

namespace skiff {

void Executor::FeedOnGpu(size_t input, const TensorView& view) {
  Slot& slot = InputSlot(input);
  slot = {.view = {view.dtype(), view.shape(), nullptr}, .is_on_host = false};
  slot.on_gpu = GpuMemory(const_cast<std::byte*>(view.bytes()), [](void*) {});
}

absl::Status Executor::Stage(size_t position, const RunOptions& options) {
  const Node& node = graph_.nodes[position];
  const OpSpec& op = *node.op;
  const bool runs_on_gpu = program_.binding(position).cuda_kernel != nullptr;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
    const Use use = i < op.inputs.size() ? op.inputs[i].use : Use::kHostValues;
    // Views and bodies take values wherever they are.
    const bool is_passed_on =
        static_cast<int>(i) == op.view_of || (node.is_control_flow() && i > 0);
    if (ids == nullptr || use == Use::kShape || use == Use::kRank || is_passed_on) continue;
    for (const ValueId id : *ids) {
      SKIFF_RETURN_IF_ERROR(runs_on_gpu && use == Use::kValues ? BringToGpu(id, options)
                                                               : BringToHost(id, options));
    }
  }
  return absl::OkStatus();
}

absl::Status Executor::BringToGpu(ValueId id, const RunOptions& options) {
  Slot& slot = slots_[id];
  if (slot.on_gpu != nullptr || graph_.constant(id) != nullptr) return absl::OkStatus();
  const Clock::time_point start = Clock::now();
  SKIFF_ASSIGN_OR_RETURN(slot.on_gpu, cuda_->Allocate(slot.view.byte_size()));
  cuda_->stream().Upload(slot.on_gpu.get(), View(id).bytes(), slot.view.byte_size());
  return Record(options, {"upload"}, slot.view.Describe(), /*on_gpu=*/true, start);
}

absl::Status Executor::BringToHost(ValueId id, const RunOptions& options) {
  Slot& slot = slots_[id];
  if (slot.is_on_host) return absl::OkStatus();
  const Clock::time_point start = Clock::now();
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor copy,
                         DenseTensor::Allocate(slot.view.dtype(), slot.view.shape()));
  SKIFF_RETURN_IF_ERROR(Own(slot, copy));
  SKIFF_RETURN_IF_ERROR(cuda_->Download(copy.bytes(), slot.on_gpu.get(), copy.byte_size()));
  slot.is_on_host = true;
  return Record(options, {"download"}, slot.view.Describe(), /*on_gpu=*/true, start);
}

absl::Status Executor::RunOnGpu(const Node& node, const CudaKernelEntry& kernel) {
  TensorView* input = frame_.inputs().data();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (node.op->inputs[i].use == Use::kValues) {
        input->set_data(graph_.constant(id) != nullptr ? program_.constant_on_gpu(id)
                                                       : slots_[id].on_gpu.get());
      }
      ++input;
    }
  }
  MutableTensorView* output = frame_.outputs().data();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      Slot& slot = slots_[id] = {.view = *output, .is_on_host = false};
      SKIFF_ASSIGN_OR_RETURN(slot.on_gpu, cuda_->Allocate(output->byte_size()));
      output++->set_data(slot.on_gpu.get());
    }
  }
  const absl::Status status = kernel.Run(*cuda_, frame_.call());
  cuda_->EndKernel([&] { return frame_.Describe(node); });
  return status;
}

absl::StatusOr<std::vector<DenseTensor>> Executor::TakeResultsOnGpu() {
  std::vector<DenseTensor> results;
  for (const Port& output : graph_.outputs) {
    const TensorView view = View(output.value);
    SKIFF_RETURN_IF_ERROR(cuda_->budget().Take(view.byte_size()));
    SKIFF_ASSIGN_OR_RETURN(DenseTensor result, cuda_->gpu().Allocate(view.dtype(), view.shape()));
    results.push_back(std::move(result));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const DenseTensor& result = results[i];
    if (const GpuMemory& on_gpu = slots_[Output(i)].on_gpu) {
      cuda_->stream().Copy(result.bytes(), on_gpu.get(), result.byte_size());
    } else {
      cuda_->stream().Upload(result.bytes(), View(Output(i)).bytes(), result.byte_size());
    }
  }
  SKIFF_RETURN_IF_ERROR(cuda_->Wait());
  return results;
}

}  // namespace skiff
