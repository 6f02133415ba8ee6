#ifndef SKIFF_CORE_DEVICE_PROCESSOR_H_
#define SKIFF_CORE_DEVICE_PROCESSOR_H_

#include <cstdint>

#include "core/base/os.h"
#include "core/device/device_pool.h"

namespace skiff {

// The cores that a session runs on. The runtime asks the machine nothing else about them, so a test
// can give it any processor.
struct Processor {
  static Processor Host() { return {&DevicePool::Threads(), os::CoreCacheBytes()}; }

  ThreadPool* pool;
  // The largest cache that a core has to itself.
  int64_t cache_bytes;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_PROCESSOR_H_
