#include "core/device/cpu_context.h"

#include <utility>

namespace skiff {
namespace {

// Handing work to another core costs a few thousand cycles in cache misses.
constexpr int64_t kLeastCyclesPerTask = 10'000;
// Each thread gets several ranges, so that threads that finish early can help the others.
constexpr int64_t kTasksPerThread = 8;

}  // namespace

void CpuContext::ParallelRanges(int64_t count, int64_t cost_per_item, RangeTask task) const {
  if (count <= 0) return;
  const int64_t worthwhile = SaturatingProduct({count, cost_per_item}) / kLeastCyclesPerTask;
  const int64_t tasks = std::min({count, worthwhile, threads_ * kTasksPerThread});
  if (threads_ == 1 || tasks <= 1) return task(0, count, 0);
  pool_.Run(tasks, threads_, [&](int64_t index, int thread) {
    task(count * index / tasks, count * (index + 1) / tasks, thread);
  });
}

absl::StatusOr<void*> CpuContext::ScratchBytes(int64_t bytes) {
  bytes = RoundUp(std::clamp<int64_t>(bytes, 1, kMaxElements), kAlignment);
  SKIFF_RETURN_IF_ERROR(budget_.Take(bytes));
  const int64_t offset = std::exchange(scratch_used_, scratch_used_ + bytes);
  if (scratch_used_ > scratch_capacity_ || !kPackTemporaries) {
    SKIFF_ASSIGN_OR_RETURN(std::shared_ptr<void> block, AllocateHostMemory(bytes));
    return overflow_.emplace_back(std::move(block)).get();
  }
  if (scratch_ == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(scratch_, AllocateHostMemory(scratch_capacity_));
  }
  return static_cast<std::byte*>(scratch_.get()) + offset;
}

absl::Status CpuContext::Allocate(MutableTensorView& output, IntList shape) {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  // The caller of the kernel counts the tensor once it holds it.
  const int64_t bytes = ElementCount(shape) * output.element_size();
  SKIFF_RETURN_IF_ERROR(budget_.Take(bytes));
  budget_.Return(bytes);
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(output.dtype(), shape));
  output = allocated_outputs_.emplace_back(std::move(tensor));
  return absl::OkStatus();
}

void CpuContext::EndKernel() {
  if (scratch_used_ > scratch_capacity_) {
    scratch_ = nullptr;
    scratch_capacity_ = scratch_used_;
  }
  budget_.Return(std::exchange(scratch_used_, 0));
  overflow_.clear();
  allocated_outputs_.clear();
}

}  // namespace skiff
