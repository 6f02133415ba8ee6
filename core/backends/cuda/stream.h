#ifndef SKIFF_CORE_BACKENDS_CUDA_STREAM_H_
#define SKIFF_CORE_BACKENDS_CUDA_STREAM_H_

#include <memory>
#include <mutex>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/backends/cuda/card.h"
#include "core/backends/cuda/graph_cache.h"

namespace skiff {

// A queue of work on a GPU, with pinned memory to stage copies through. One thread gives it work at
// a time. Its first failure is kept for Wait to report, and the work after that is skipped.
//
// Launches are gathered into segments, and a segment that repeats goes to the card as one graph.
class Stream {
 public:
  static absl::StatusOr<std::unique_ptr<Stream>> Create(Card& card);
  ~Stream();

  // `from` may change as soon as this returns.
  void Upload(void* to, const void* from, int64_t bytes);
  // `to` is written by the time that Wait returns. These two wait only if the staging memory is
  // full.
  void Download(void* to, const void* from, int64_t bytes);
  void Copy(void* to, const void* from, int64_t bytes);
  // The parameters have `bytes` bytes.
  void Launch(const KernelLaunch& launch, size_t bytes);
  // Lets a plug-in queue work of its own.
  void Lend(absl::FunctionRef<void(void* cuda_stream)> queue_work);

  // Gives the card the launches that are held back. The next segments then start as a run's first
  // do.
  void Submit();
  // Returns when all the work so far is done.
  absl::Status Wait();
  // The same, but any thread may call it, and a failure is kept.
  void Drain();

 private:
  // A download that is still in the staging memory.
  struct Arrival {
    void* to;
    const std::byte* from;
    int64_t bytes;
  };

  explicit Stream(Card& card) : card_(card) {}

  // The caller of these holds the lock.
  void Note(const char* failure);
  void EndSegment();
  // Ends the segment, and says whether to go on with work that can be no part of one.
  bool Interrupt();
  std::byte* Stage(int64_t bytes);
  void CatchUp();

  Card& card_;
  std::unique_ptr<GpuQueue> queue_;
  std::byte* staging_ = nullptr;

  std::mutex mutex_;
  // Copies that are still queued may use this much of the staging memory.
  int64_t staged_ = 0;
  std::vector<Arrival> arrivals_;
  Segment segment_;
  // How many segments have followed one another with nothing between.
  size_t segments_in_row_ = 0;
  GraphCache graphs_;
  bool is_busy_ = false;
  absl::Status status_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_STREAM_H_
