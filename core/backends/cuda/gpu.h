#ifndef SKIFF_CORE_BACKENDS_CUDA_GPU_H_
#define SKIFF_CORE_BACKENDS_CUDA_GPU_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/backends/common/backend.h"
#include "core/backends/cuda/block_cache.h"

namespace skiff {

// The back end of one card, with the memory that its models and tensors share.
class Gpu final : public Backend {
 public:
  static absl::StatusOr<std::unique_ptr<Gpu>> Open(GpuDriver& driver, int card);

  Place device() const override { return {DeviceKind::kCuda, card_.index()}; }
  std::string_view instruction_set() const override { return name_; }
  std::unique_ptr<const Kernel> Bind(const OpSpec& op, const KernelTypes& types) const override;

  // The memory may be let go of only when no work that uses it is queued.
  absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape) const override;
  absl::StatusOr<DenseTensor> Upload(const TensorView& on_host) const override;
  absl::StatusOr<DenseTensor> Download(const TensorView& on_device) const override;

  // The queue is a CudaContext, with a stream of its own.
  absl::StatusOr<std::unique_ptr<DeviceQueue>> OpenQueue(int64_t memory_limit) const override;

  void ReleaseIdleMemory() const override;
  DeviceCounts counts() const override { return card_.counts(); }

  Card& card() const { return card_; }
  // Has `queue_work` use a stream that is no model's, and waits for that work.
  absl::Status RunNow(absl::FunctionRef<void(Stream&)> queue_work) const;

 private:
  Gpu(GpuDriver& driver, int card, std::string name);

  mutable Card card_;
  const std::string name_;
  mutable BlockCache blocks_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Stream>> idle_streams_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_GPU_H_
