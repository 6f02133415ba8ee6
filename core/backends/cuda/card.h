#ifndef SKIFF_CORE_BACKENDS_CUDA_CARD_H_
#define SKIFF_CORE_BACKENDS_CUDA_CARD_H_

#include <mutex>
#include <set>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/backends/cuda/driver/gpu_driver.h"
#include "skiff/device_counts.h"

namespace skiff {

// One card of a driver: its memory, and the counts of what it has been asked to do. Thread-safe.
class Card {
 public:
  // Something that keeps memory which it could do without.
  class Hoard {
   public:
    virtual void FreeIdle() = 0;

   protected:
    ~Hoard() = default;
  };

  Card(GpuDriver& driver, int index) : driver_(driver), index_(index) {}

  int index() const { return index_; }

  // If the card is full, these have every hoard free its idle memory, and try again. The caller
  // holds no hoard's lock.
  absl::StatusOr<void*> Allocate(MemoryKind kind, int64_t bytes);
  absl::StatusOr<std::unique_ptr<GpuQueue>> NewQueue();
  // No work that uses the memory may still be queued.
  void Free(MemoryKind kind, void* memory, int64_t bytes);

  void Add(Hoard& hoard);
  void Remove(Hoard& hoard);

  void Count(int64_t DeviceCounts::* count, int64_t more);
  DeviceCounts counts() const;

 private:
  const char* TryTwice(absl::FunctionRef<const char*()> call);

  GpuDriver& driver_;
  const int index_;
  // This lock is taken before any hoard's own.
  std::mutex hoards_mutex_;
  std::set<Hoard*> hoards_;
  mutable std::mutex counts_mutex_;
  DeviceCounts counts_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_CARD_H_
