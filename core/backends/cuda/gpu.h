#ifndef SKIFF_CORE_BACKENDS_CUDA_GPU_H_
#define SKIFF_CORE_BACKENDS_CUDA_GPU_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/backends/cuda/block_cache.h"
#include "core/backends/cuda/stream.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/place.h"

namespace skiff {

// What all models and tensors on one card share. Thread-safe.
class Gpu {
 public:
  static absl::StatusOr<std::unique_ptr<Gpu>> Open(GpuDriver& driver, int card);

  Place place() const { return {DeviceKind::kCuda, card_}; }
  const std::string& name() const { return name_; }
  GpuDriver& driver() const { return driver_; }

  // Puts a stream back among the idle ones. None is ever destroyed: they are slow to make, and
  // cuBLAS may have shut down before a program's global models go.
  struct StreamReturn {
    void operator()(Stream* stream) const;
    Gpu* gpu;
  };
  using StreamLoan = std::unique_ptr<Stream, StreamReturn>;
  absl::StatusOr<StreamLoan> BorrowStream();

  // For memory that outlives a run. It may be let go of only when no work that uses it is queued.
  absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape);

  // These return when the copy is done.
  absl::StatusOr<DenseTensor> Upload(const TensorView& on_host);
  absl::StatusOr<DenseTensor> Download(const TensorView& on_gpu);

 private:
  Gpu(GpuDriver& driver, int card, std::string name);

  GpuDriver& driver_;
  const int card_;
  const std::string name_;
  BlockCache blocks_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Stream>> idle_streams_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_GPU_H_
