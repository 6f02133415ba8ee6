#include "core/device/gpu.h"

#include <utility>

#include "core/base/status.h"

namespace skiff {
namespace {

// Enough to recycle the results of runs, and little enough that closing a model frees its weights.
constexpr int64_t kCachedBytes = 256 << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Gpu>> Gpu::Open(GpuDriver& driver, int card) {
  const char* name = nullptr;
  if (const char* failure = driver.Open(card, name)) return absl::UnavailableError(failure);
  SKIFF_ASSIGN_OR_RETURN(std::unique_ptr<Stream> stream, Stream::Create(driver, card));
  return std::unique_ptr<Gpu>(new Gpu(driver, card, name, std::move(stream)));
}

Gpu::Gpu(GpuDriver& driver, int card, std::string name, std::unique_ptr<Stream> stream)
    : driver_(driver),
      card_(card),
      name_(std::move(name)),
      blocks_(driver, card, BlockCache::Limits{.idle = kCachedBytes}),
      stream_(std::move(stream)) {}

absl::StatusOr<DenseTensor> Gpu::Allocate(DataType dtype, IntList shape) {
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  SKIFF_ASSIGN_OR_RETURN(const GpuMemory memory,
                         blocks_.Allocate(ElementCount(shape) * SizeOf(dtype)));
  return DenseTensor(dtype, Shape(shape.begin(), shape.end()), memory.get(), memory);
}

absl::StatusOr<DenseTensor> Gpu::Upload(const TensorView& on_host) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, Allocate(on_host.dtype(), on_host.shape()));
  const std::scoped_lock lock(mutex_);
  stream_->Upload(copy.bytes(), on_host.bytes(), copy.byte_size());
  SKIFF_RETURN_IF_ERROR(stream_->Wait());
  return copy;
}

absl::StatusOr<DenseTensor> Gpu::Download(const TensorView& on_gpu) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::Allocate(on_gpu.dtype(), on_gpu.shape()));
  const std::scoped_lock lock(mutex_);
  SKIFF_RETURN_IF_ERROR(stream_->Download(copy.bytes(), on_gpu.bytes(), copy.byte_size()));
  return copy;
}

}  // namespace skiff
