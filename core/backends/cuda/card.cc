#include "core/backends/cuda/card.h"

#include "core/base/holding.h"
#include "core/base/status.h"

namespace skiff {

absl::StatusOr<void*> Card::Allocate(MemoryKind kind, int64_t bytes) {
  void* memory = nullptr;
  if (const char* failure = TryTwice([&] { return driver_.Allocate(index_, kind, bytes, memory); }))
    return ResourceExhausted("the GPU cannot give ", bytes, " bytes: ", failure);
  ChangeResourcesHeld({.bytes = bytes});
  Count(&DeviceCounts::allocations, 1);
  return memory;
}

absl::StatusOr<std::unique_ptr<GpuQueue>> Card::NewQueue() {
  GpuQueue* queue = nullptr;
  if (const char* failure = TryTwice([&] { return driver_.NewQueue(index_, queue); }))
    return absl::UnavailableError(absl::StrCat("cannot make a stream: ", failure));
  return std::unique_ptr<GpuQueue>(queue);
}

void Card::Free(MemoryKind kind, void* memory, int64_t bytes) {
  driver_.Free(index_, kind, memory);
  ChangeResourcesHeld({.bytes = -bytes});
}

void Card::Add(Hoard& hoard) {
  const std::scoped_lock lock(hoards_mutex_);
  hoards_.insert(&hoard);
}

void Card::Remove(Hoard& hoard) {
  const std::scoped_lock lock(hoards_mutex_);
  hoards_.erase(&hoard);
}

void Card::Count(int64_t DeviceCounts::* count, int64_t more) {
  const std::scoped_lock lock(counts_mutex_);
  counts_.*count += more;
}

DeviceCounts Card::counts() const {
  const std::scoped_lock lock(counts_mutex_);
  return counts_;
}

const char* Card::TryTwice(absl::FunctionRef<const char*()> call) {
  if (call() == nullptr) return nullptr;
  const std::scoped_lock lock(hoards_mutex_);
  for (Hoard* hoard : hoards_) hoard->FreeIdle();
  return call();
}

}  // namespace skiff
