#ifndef SKIFF_CORE_DEVICE_DEVICE_POOL_H_
#define SKIFF_CORE_DEVICE_DEVICE_POOL_H_

#include "absl/status/statusor.h"
#include "core/device/thread_pool.h"
#include "skiff/place.h"

namespace skiff {

// What all models on one place share.
class Device {
 public:
  Device(Place place, int threads) : place_(place), thread_pool_(threads) {}

  Place place() const { return place_; }
  ThreadPool& thread_pool() { return thread_pool_; }

 private:
  Place place_;
  ThreadPool thread_pool_;
};

// The process's one Device for each place. Devices are never destroyed, so a program may exit
// while another of its threads is still in a run.
class DevicePool {
 public:
  static Device& Cpu();

  // Fails with kUnavailable, naming the cause, if the place cannot be used.
  static absl::StatusOr<Device*> Get(Place place);
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_DEVICE_POOL_H_
