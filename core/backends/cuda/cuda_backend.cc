#include "core/backends/cuda/cuda_backend.h"

#include <map>
#include <mutex>
#include <utility>

#include "core/backends/cuda/kernel_table.h"
#include "core/backends/cuda/cuda_context.h"
#include "core/device/device_pool.h"
#include "skiff/records.h"

namespace skiff {
namespace {

class CudaBackend final : public Backend {
 public:
  static absl::StatusOr<const Backend*> Open(Place device) {
    static auto* const mutex = new std::mutex;
    static auto* const backends = new std::map<int, CudaBackend>;
    SKIFF_ASSIGN_OR_RETURN(Gpu * gpu, DevicePool::Card(device.index));
    const std::scoped_lock lock(*mutex);
    return &backends->try_emplace(device.index, *gpu).first->second;
  }

  explicit CudaBackend(Gpu& gpu) : gpu_(gpu) {}

  Place device() const override { return gpu_.place(); }
  std::string instruction_set() const override { return gpu_.name(); }

  std::unique_ptr<const Kernel> Bind(const OpSpec& op, const KernelTypes& types) const override {
    return BindCudaKernel(op, types);
  }

  absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape) const override {
    return gpu_.Allocate(dtype, shape);
  }
  absl::StatusOr<DenseTensor> Upload(const TensorView& on_host) const override {
    return gpu_.Upload(on_host);
  }
  absl::StatusOr<DenseTensor> Download(const TensorView& on_device) const override {
    return gpu_.Download(on_device);
  }

  absl::StatusOr<std::unique_ptr<DeviceQueue>> OpenQueue(int64_t memory_limit,
                                                         Precision precision) const override {
    SKIFF_ASSIGN_OR_RETURN(Gpu::StreamLoan stream, gpu_.BorrowStream());
    return std::make_unique<CudaContext>(gpu_, std::move(stream), memory_limit,
                                         precision == Precision::kTf32);
  }

 private:
  Gpu& gpu_;
};

}  // namespace

constexpr BackendEntry kCudaBackend = {"cuda", CudaBackend::Open, StaysOnGpu};

}  // namespace skiff
