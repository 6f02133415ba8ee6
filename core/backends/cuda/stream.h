#ifndef SKIFF_CORE_BACKENDS_CUDA_STREAM_H_
#define SKIFF_CORE_BACKENDS_CUDA_STREAM_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff {

// A queue of work on a GPU, with pinned memory to stage copies through. One thread uses it at a
// time. Its first failure is kept for Wait to report, and the work after that is skipped.
class Stream {
 public:
  static absl::StatusOr<std::unique_ptr<Stream>> Create(GpuDriver& driver, int card);
  ~Stream();

  // `from` may change as soon as this returns. It waits only when the staging memory is used up.
  void Upload(void* to, const void* from, int64_t bytes);
  void Copy(void* to, const void* from, int64_t bytes);
  void Launch(int kernel, const void* parameters, int64_t count);
  void Multiply(const BlasProduct& product);
  // Lets a plug-in queue work of its own.
  void Lend(absl::FunctionRef<void(void* cuda_stream)> queue_work);

  // These return when all the work so far is done.
  absl::Status Download(void* to, const void* from, int64_t bytes);
  absl::Status Wait();

 private:
  Stream(GpuDriver& driver, int card) : driver_(driver), card_(card) {}

  void Note(const char* failure);
  void Drain();

  GpuDriver& driver_;
  const int card_;
  std::unique_ptr<GpuQueue> queue_;
  std::byte* staging_ = nullptr;
  // Copies that are still queued may read this much of it.
  int64_t staged_ = 0;
  absl::Status status_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_STREAM_H_
