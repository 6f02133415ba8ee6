#include <map>
#include <mutex>

#include "absl/strings/match.h"
#include "core/backends/cuda/cuda_backend.h"
#include "core/backends/cuda/gpu.h"
#include "core/base/os.h"
#include "core/base/status.h"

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

// The cards that are open. They are never closed, so a program may exit while another of its
// threads is still in a run.
class Gpus {
 public:
  static Gpus& Get() {
    static auto* const gpus = new Gpus();
    return *gpus;
  }

  // A failure is not remembered, so a later call sees a library that has since been unpacked.
  absl::StatusOr<const Backend*> Open(int card, GpuDriver* driver = nullptr) {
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

absl::StatusOr<const Backend*> OpenGpu(Place device) { return Gpus::Get().Open(device.index); }

absl::Status AddGpu(GpuDriver& driver, int card) {
  return Gpus::Get().Open(card, &driver).status();
}

}  // namespace skiff
