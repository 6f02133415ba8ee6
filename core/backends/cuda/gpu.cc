#include "core/backends/cuda/gpu.h"

#include <utility>

#include "core/backends/cuda/bind_kernel.h"
#include "core/backends/cuda/cuda_context.h"
#include "core/base/status.h"

namespace skiff {
namespace {

// Enough to recycle the results of runs, and little enough that closing a model frees its weights.
constexpr int64_t kCachedBytes = 256 << 20;
// Streams are slow to make, but each holds pinned memory.
constexpr size_t kMostIdleStreams = 8;

}  // namespace

absl::StatusOr<std::unique_ptr<Gpu>> Gpu::Open(GpuDriver& driver, int card) {
  const char* name = nullptr;
  if (const char* failure = driver.Open(card, name)) return absl::UnavailableError(failure);
  return std::unique_ptr<Gpu>(new Gpu(driver, card, name));
}

Gpu::Gpu(GpuDriver& driver, int card, std::string name)
    : card_(driver, card),
      name_(std::move(name)),
      blocks_(card_, nullptr, {.idle = kCachedBytes}) {}

std::unique_ptr<const Kernel> Gpu::Bind(const OpSpec& op, const KernelTypes& types) const {
  return BindCudaKernel(*this, op, types);
}

absl::StatusOr<std::unique_ptr<DeviceQueue>> Gpu::OpenQueue(int64_t memory_limit) const {
  SKIFF_ASSIGN_OR_RETURN(std::unique_ptr<Stream> stream, Stream::Create(card_));
  return std::make_unique<CudaContext>(*this, std::move(stream), memory_limit);
}

void Gpu::ReleaseIdleMemory() const {
  blocks_.FreeIdle();
  const std::scoped_lock lock(mutex_);
  idle_streams_.clear();
}

absl::Status Gpu::RunNow(absl::FunctionRef<void(Stream&)> queue_work) const {
  std::unique_ptr<Stream> stream;
  if (const std::scoped_lock lock(mutex_); !idle_streams_.empty()) {
    stream = std::move(idle_streams_.back());
    idle_streams_.pop_back();
  }
  if (stream == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(stream, Stream::Create(card_));
  }
  queue_work(*stream);
  const absl::Status status = stream->Wait();
  const std::scoped_lock lock(mutex_);
  if (idle_streams_.size() < kMostIdleStreams) idle_streams_.push_back(std::move(stream));
  return status;
}

absl::StatusOr<DenseTensor> Gpu::Allocate(DataType dtype, IntList shape) const {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  SKIFF_ASSIGN_OR_RETURN(const GpuMemory memory,
                         blocks_.Allocate(ElementCount(shape) * SizeOf(dtype)));
  return DenseTensor(dtype, Shape(shape.begin(), shape.end()), memory.get(), memory);
}

absl::StatusOr<DenseTensor> Gpu::Upload(const TensorView& on_host) const {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, Allocate(on_host.dtype(), on_host.shape()));
  SKIFF_RETURN_IF_ERROR(RunNow(
      [&](Stream& stream) { stream.Upload(copy.bytes(), on_host.bytes(), copy.byte_size()); }));
  return copy;
}

absl::StatusOr<DenseTensor> Gpu::Download(const TensorView& on_device) const {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy,
                         DenseTensor::Allocate(on_device.dtype(), on_device.shape()));
  SKIFF_RETURN_IF_ERROR(RunNow(
      [&](Stream& stream) { stream.Download(copy.bytes(), on_device.bytes(), copy.byte_size()); }));
  return copy;
}

}  // namespace skiff
