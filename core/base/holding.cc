#include "core/base/holding.h"

#include <atomic>

namespace skiff {
namespace {

constinit std::atomic<int64_t> held_bytes = 0;
constinit std::atomic<int64_t> held_files = 0;

}  // namespace

void ChangeResourcesHeld(Resources change) {
  if (change.bytes != 0) held_bytes.fetch_add(change.bytes, std::memory_order_relaxed);
  if (change.files != 0) held_files.fetch_add(change.files, std::memory_order_relaxed);
}

Resources TotalHeld() {
  return {held_bytes.load(std::memory_order_relaxed), held_files.load(std::memory_order_relaxed)};
}

}  // namespace skiff
