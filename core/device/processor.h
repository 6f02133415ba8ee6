#ifndef SKIFF_CORE_DEVICE_PROCESSOR_H_
#define SKIFF_CORE_DEVICE_PROCESSOR_H_

#include <algorithm>
#include <cstdint>

#include "core/base/os.h"
#include "core/device/thread_pool.h"

namespace skiff {

// The process's one pool. It is never destroyed, so a program may exit while another of its threads
// is still in a run.
ThreadPool& SharedThreadPool();

// The cores that a session runs on. The runtime asks the machine nothing else about them, so a test
// can give it any processor.
struct Processor {
  static Processor Host() {
    // With a smaller cache of its own, a core gains more from the shared one than from small tiles.
    constexpr int64_t kLeastCacheBytes = 2 << 20;
    return {&SharedThreadPool(), std::max(os::CoreCacheBytes(), kLeastCacheBytes)};
  }

  ThreadPool* pool;
  // How much cache a core can count on.
  int64_t cache_bytes;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_PROCESSOR_H_
