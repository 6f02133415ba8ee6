#include "core/backends/cuda/cuda_context.h"

#include <utility>

#include "core/tensor/shape.h"

namespace skiff {

CudaContext::CudaContext(const Gpu& gpu, std::unique_ptr<Stream> stream, int64_t memory_limit)
    : gpu_(gpu),
      memory_limit_(memory_limit),
      budget_(memory_limit),
      stream_(std::move(stream)),
      blocks_(gpu.card(), stream_.get(), {.total = memory_limit}),
      lasting_blocks_(gpu.card(), stream_.get(), {}) {}

void CudaContext::BeginKernel(const Kernel& kernel, Precision precision) {
  kernel_ = &kernel;
  precision_ = precision;
}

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

// An upload would cut a segment in two, and cost a call in every run.
absl::StatusOr<const void*> CudaContext::TableOf(std::string_view bytes) {
  constexpr int64_t kMostTableBytes = 4 << 20;
  constexpr int64_t kLeastCharge = 4 << 10;
  if (const auto known = tables_.find(bytes); known != tables_.end())
    return scratch_.emplace_back(known->second).get();
  const int64_t size = std::ssize(bytes);
  const bool is_kept = size <= kMostTableBytes / 16;
  if (table_bytes_ > kMostTableBytes) {
    tables_.clear();
    table_bytes_ = 0;
  }
  SKIFF_ASSIGN_OR_RETURN(const GpuMemory table,
                         is_kept ? lasting_blocks_.Allocate(size) : Allocate(size));
  stream_->Upload(table.get(), bytes.data(), size);
  if (is_kept) {
    tables_.emplace(bytes, table);
    table_bytes_ += std::max(size, kLeastCharge);
  }
  return scratch_.emplace_back(table).get();
}

absl::StatusOr<void*> CudaContext::BlasWorkspace() {
  if (blas_workspace_ == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(blas_workspace_, lasting_blocks_.Allocate(BlasProduct::kWorkspaceBytes));
  }
  return blas_workspace_.get();
}

absl::StatusOr<cuda::IndexWatch> CudaContext::WatchIndices() {
  if (fault_ == nullptr) {
    const cuda::IndexFault none{};
    SKIFF_ASSIGN_OR_RETURN(fault_, lasting_blocks_.Allocate(sizeof(none)));
    stream_->Upload(fault_.get(), &none, sizeof(none));
  }
  watchers_[kernel_].clear();
  return cuda::IndexWatch{static_cast<cuda::IndexFault*>(fault_.get()), kernel_};
}

void CudaContext::EndKernel(absl::FunctionRef<std::string()> describe) {
  scratch_.clear();
  if (const auto watcher = watchers_.find(kernel_); watcher != watchers_.end())
    watcher->second = describe();
}

void CudaContext::EndRun() {
  stream_->Submit();
  budget_.Reset();
}

absl::Status CudaContext::Wait() {
  cuda::IndexFault fault{};
  if (!watchers_.empty()) stream_->Download(&fault, fault_.get(), sizeof(fault));
  absl::Status status = stream_->Wait();
  if (status.ok() && fault.finder != nullptr) {
    status = InvalidArgument(watchers_[fault.finder], ": index ", fault.index,
                             " is out of range for an axis of size ", fault.size);
  }
  watchers_.clear();
  if (status.ok()) return status;
  // The uploads of these may have been skipped.
  fault_ = nullptr;
  tables_.clear();
  return status;
}

}  // namespace skiff
