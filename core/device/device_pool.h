#ifndef SKIFF_CORE_DEVICE_DEVICE_POOL_H_
#define SKIFF_CORE_DEVICE_DEVICE_POOL_H_

#include "absl/status/statusor.h"
#include "core/device/thread_pool.h"
#include "skiff/place.h"

namespace skiff {

class Gpu;
class GpuDriver;

// The process's one context for each place. They are never destroyed, so a program may exit while
// another of its threads is still in a run.
class DevicePool {
 public:
  static ThreadPool& Threads();

  // Null for the CPU. Fails with kUnavailable, naming the cause, if the place cannot be used.
  static absl::StatusOr<Gpu*> GpuAt(Place place);
  static absl::StatusOr<Gpu*> Card(int card);

  // For tests: makes `driver` serve cuda:`card`.
  static absl::Status AddGpu(GpuDriver& driver, int card);
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_DEVICE_POOL_H_
