#include "core/device/device_pool.h"

#include "absl/strings/str_cat.h"
#include "core/base/os.h"
#include "core/base/status.h"

namespace skiff {

std::string Place::ToString() const {
  return kind == DeviceKind::kCpu ? "cpu" : absl::StrCat("cuda:", index);
}

Device& DevicePool::Cpu() {
  static auto* const device = new Device(Place{}, os::UsableCores());
  return *device;
}

absl::StatusOr<Device*> DevicePool::Get(Place place) {
  if (place.kind == DeviceKind::kCpu) return &Cpu();
  return absl::UnavailableError(
      absl::StrCat("cannot use ", place.ToString(), ": this version of Skiff has no CUDA kernels"));
}

}  // namespace skiff
