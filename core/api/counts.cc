#include "core/api/errors.h"
#include "core/backends/backends.h"
#include "core/base/holding.h"
#include "skiff/device_counts.h"
#include "skiff/resources.h"

namespace skiff {

Resources ResourcesHeld() { return TotalHeld(); }

DeviceCounts DeviceCountsOf(Place device) {
  return Guarded([&] { return ValueOrThrow(BackendAt(device))->counts(); });
}

}  // namespace skiff
