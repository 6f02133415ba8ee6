#include "core/backends/cuda/gpu.h"

#include <utility>

#include "core/backends/cuda/bind_kernel.h"
#include "core/backends/cuda/cuda_context.h"
#include "core/base/status.h"
#include "skiff/records.h"

namespace skiff {
namespace {

// Enough to recycle the results of runs, and little enough that closing a model frees its weights.
constexpr int64_t kCachedBytes = 256 << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Gpu>> Gpu::Open(GpuDriver& driver, int card) {
  const char* name = nullptr;
  if (const char* failure = driver.Open(card, name)) return absl::UnavailableError(failure);
  std::unique_ptr<Gpu> gpu(new Gpu(driver, card, name));
  SKIFF_RETURN_IF_ERROR(gpu->BorrowStream().status());
  return gpu;
}

Gpu::Gpu(GpuDriver& driver, int card, std::string name)
    : driver_(driver),
      card_(card),
      name_(std::move(name)),
      blocks_(driver, card, {.idle = kCachedBytes}) {}

std::unique_ptr<const Kernel> Gpu::Bind(const OpSpec& op, const KernelTypes& types) const {
  return BindCudaKernel(op, types);
}

absl::StatusOr<std::unique_ptr<DeviceQueue>> Gpu::OpenQueue(int64_t memory_limit,
                                                            Precision precision) const {
  SKIFF_ASSIGN_OR_RETURN(StreamLoan stream, BorrowStream());
  return std::make_unique<CudaContext>(
      *this, std::move(stream), memory_limit,
      precision == Precision::kTf32 || precision == Precision::kFast);
}

absl::StatusOr<Gpu::StreamLoan> Gpu::BorrowStream() const {
  std::unique_ptr<Stream> stream;
  if (const std::scoped_lock lock(mutex_); !idle_streams_.empty()) {
    stream = std::move(idle_streams_.back());
    idle_streams_.pop_back();
  }
  if (stream == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(stream, Stream::Create(driver_, card_));
  }
  return StreamLoan(stream.release(), {this});
}

void Gpu::StreamReturn::operator()(Stream* stream) const {
  const std::scoped_lock lock(gpu->mutex_);
  gpu->idle_streams_.emplace_back(stream);
}

absl::StatusOr<DenseTensor> Gpu::Allocate(DataType dtype, IntList shape) const {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  SKIFF_ASSIGN_OR_RETURN(const GpuMemory memory,
                         blocks_.Allocate(ElementCount(shape) * SizeOf(dtype)));
  return DenseTensor(dtype, Shape(shape.begin(), shape.end()), memory.get(), memory);
}

absl::StatusOr<DenseTensor> Gpu::Upload(const TensorView& on_host) const {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, Allocate(on_host.dtype(), on_host.shape()));
  SKIFF_ASSIGN_OR_RETURN(const StreamLoan stream, BorrowStream());
  stream->Upload(copy.bytes(), on_host.bytes(), copy.byte_size());
  SKIFF_RETURN_IF_ERROR(stream->Wait());
  return copy;
}

absl::StatusOr<DenseTensor> Gpu::Download(const TensorView& on_device) const {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy,
                         DenseTensor::Allocate(on_device.dtype(), on_device.shape()));
  SKIFF_ASSIGN_OR_RETURN(const StreamLoan stream, BorrowStream());
  SKIFF_RETURN_IF_ERROR(stream->Download(copy.bytes(), on_device.bytes(), copy.byte_size()));
  return copy;
}

}  // namespace skiff
