#include "bindings/api/collection.h"

#include <algorithm>
#include <atomic>

#include "skiff/resources.h"

namespace skiff::bindings {
namespace {

constexpr Resources kLeastHeadroom{.bytes = 64 << 20, .files = 64};

constinit std::atomic<int64_t> bytes_threshold = kLeastHeadroom.bytes;
constinit std::atomic<int64_t> files_threshold = kLeastHeadroom.files;

}  // namespace

bool IsCollectionDue() {
  const Resources held = ResourcesHeld();
  return held.bytes > bytes_threshold || held.files > files_threshold;
}

void EndCollection(int64_t managed_heap_bytes) {
  const auto [bytes, files] = ResourcesHeld();
  // A larger heap takes longer to collect, so it is asked less often.
  bytes_threshold = bytes + std::max({kLeastHeadroom.bytes, bytes / 2, managed_heap_bytes / 4});
  files_threshold = files + std::max(kLeastHeadroom.files, files / 2);
}

int64_t BytesHeld() { return ResourcesHeld().bytes; }
int64_t FilesHeld() { return ResourcesHeld().files; }

}  // namespace skiff::bindings
