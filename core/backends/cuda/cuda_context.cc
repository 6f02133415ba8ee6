#include "core/backends/cuda/cuda_context.h"

#include <utility>

#include "core/tensor/shape.h"

namespace skiff {
namespace {

constexpr size_t kMostWatchers = 256;

}  // namespace

CudaContext::CudaContext(const Gpu& gpu, Gpu::StreamLoan stream, int64_t memory_limit,
                         bool allow_tf32)
    : gpu_(gpu),
      budget_(memory_limit),
      allow_tf32_(allow_tf32),
      stream_(std::move(stream)),
      blocks_(gpu.driver(), gpu.device().index, {.total = memory_limit}) {}

absl::StatusOr<GpuMemory> CudaContext::Allocate(int64_t bytes) {
  SKIFF_RETURN_IF_ERROR(budget_.Take(bytes));
  SKIFF_ASSIGN_OR_RETURN(GpuMemory block, blocks_.Allocate(bytes));
  void* address = block.get();
  return GpuMemory(address,
                   [this, bytes, block = std::move(block)](void*) { budget_.Return(bytes); });
}

absl::StatusOr<DenseTensor> CudaContext::AllocateResult(DataType dtype, IntList shape) {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  SKIFF_RETURN_IF_ERROR(budget_.Take(ElementCount(shape) * SizeOf(dtype)));
  return gpu_.Allocate(dtype, shape);
}

absl::StatusOr<IndexFault*> CudaContext::WatchIndices() {
  if (watchers_.size() == kMostWatchers) SKIFF_RETURN_IF_ERROR(Wait());
  if (faults_ == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(faults_, blocks_.Allocate(kMostWatchers * sizeof(IndexFault)));
  }
  IndexFault* fault = static_cast<IndexFault*>(faults_.get()) + watchers_.size();
  const IndexFault none{};
  stream_->Upload(fault, &none, sizeof(none));
  watchers_.emplace_back();
  return fault;
}

void CudaContext::EndKernel(absl::FunctionRef<std::string()> describe) {
  scratch_.clear();
  if (!watchers_.empty() && watchers_.back().empty()) watchers_.back() = describe();
}

absl::Status CudaContext::Download(void* to, const void* from, int64_t bytes) {
  const std::vector<std::string> watchers = std::exchange(watchers_, {});
  SKIFF_RETURN_IF_ERROR(stream_->Download(to, from, bytes));
  if (watchers.empty()) return absl::OkStatus();
  std::vector<IndexFault> faults(watchers.size());
  SKIFF_RETURN_IF_ERROR(
      stream_->Download(faults.data(), faults_.get(), faults.size() * sizeof(IndexFault)));
  for (size_t i = 0; i < faults.size(); ++i) {
    if (faults[i].happened == 0) continue;
    return InvalidArgument(watchers[i], ": index ", faults[i].index,
                           " is out of range for an axis of size ", faults[i].size);
  }
  return absl::OkStatus();
}

}  // namespace skiff
