#ifndef SKIFF_DEVICE_COUNTS_H_
#define SKIFF_DEVICE_COUNTS_H_

#include <cstdint>

#include "skiff/export.h"
#include "skiff/place.h"

namespace skiff {

// What has been asked of a GPU. Each of these costs time, however little work it carries.
struct DeviceCounts {
  // The calls that queued kernels. One may queue a whole graph of them.
  int64_t launches = 0;
  int64_t kernels = 0;
  // How often a thread stopped until the card had caught up.
  int64_t waits = 0;
  // Of the card's memory, and of pinned memory.
  int64_t allocations = 0;
  int64_t uploaded_bytes = 0;
  int64_t downloaded_bytes = 0;
};

// For all threads, since the process began. Subtract two readings to measure a call. The CPU's are
// zero. Throws kUnavailable if the device cannot be used.
SKIFF_API DeviceCounts DeviceCountsOf(Place device);

}  // namespace skiff

#endif  // SKIFF_DEVICE_COUNTS_H_
