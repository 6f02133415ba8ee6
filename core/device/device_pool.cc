#include "core/device/device_pool.h"

#include <map>
#include <mutex>

#include "absl/strings/match.h"
#include "core/base/os.h"
#include "core/base/status.h"
#include "core/backends/cuda/gpu.h"

namespace skiff {
namespace {

absl::StatusOr<GpuDriver*> LoadCudaDriver() {
  const absl::StatusOr<void*> entry = os::LoadBesideSkiff("libskiff_cuda.so", kGpuDriverEntryName);
  if (!entry.ok()) {
    const std::string_view cause = entry.status().message();
    return absl::UnavailableError(
        absl::StrCat(absl::StrContains(cause, "libcublas")
                         ? "cuBLAS 13 is not installed, or is not on the library path"
                         : "Skiff's CUDA package is not installed",
                     " (", cause, ")"));
  }
  if (GpuDriver* driver = reinterpret_cast<GpuDriverEntry*>(*entry)(SKIFF_VERSION)) return driver;
  return absl::UnavailableError("libskiff_cuda.so is not of Skiff's version, " SKIFF_VERSION);
}

class Gpus {
 public:
  static Gpus& Get() {
    static auto* const gpus = new Gpus();
    return *gpus;
  }

  // A failure is not remembered, so a later call sees a library that has since been unpacked.
  absl::StatusOr<Gpu*> Open(int card, GpuDriver* driver = nullptr) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Gpu>& gpu = open_[card];
    if (gpu != nullptr) return gpu.get();
    if (driver == nullptr) {
      SKIFF_ASSIGN_OR_RETURN(driver, LoadCudaDriver());
    }
    SKIFF_ASSIGN_OR_RETURN(gpu, Gpu::Open(*driver, card));
    return gpu.get();
  }

 private:
  std::mutex mutex_;
  std::map<int, std::unique_ptr<Gpu>> open_;
};

}  // namespace

ThreadPool& DevicePool::Threads() {
  static auto* const threads = new ThreadPool(os::UsableCores());
  return *threads;
}

absl::StatusOr<Gpu*> DevicePool::GpuAt(Place place) {
  if (place.kind == DeviceKind::kCpu) return nullptr;
  return WithContext(Card(place.index), "cannot use " + place.ToString());
}

absl::StatusOr<Gpu*> DevicePool::Card(int card) { return Gpus::Get().Open(card); }

absl::Status DevicePool::AddGpu(GpuDriver& driver, int card) {
  return Gpus::Get().Open(card, &driver).status();
}

}  // namespace skiff
