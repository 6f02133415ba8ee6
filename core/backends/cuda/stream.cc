#include "core/backends/cuda/stream.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

constexpr int64_t kStagingBytes = 16 << 20;
// The card takes one piece of an upload while the host stages the next.
constexpr int64_t kPieceBytes = 1 << 20;

// The kernels in each of a run's segments; the last number repeats. The first are short so that the
// card starts soon, and since a first kernel may read an input whose address never repeats.
constexpr int kSegmentSizes[] = {1, 8, 24, 48};

}  // namespace

absl::StatusOr<std::unique_ptr<Stream>> Stream::Create(Card& card) {
  std::unique_ptr<Stream> stream(new Stream(card));
  SKIFF_ASSIGN_OR_RETURN(stream->queue_, card.NewQueue());
  SKIFF_ASSIGN_OR_RETURN(void* staging, card.Allocate(MemoryKind::kPinned, kStagingBytes));
  stream->staging_ = static_cast<std::byte*>(staging);
  return stream;
}

Stream::~Stream() {
  if (staging_ == nullptr) return;
  Drain();
  card_.Free(MemoryKind::kPinned, staging_, kStagingBytes);
}

void Stream::Upload(void* to, const void* from, int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  card_.Count(&DeviceCounts::uploaded_bytes, bytes);
  for (int64_t done = 0; done < bytes; done += kPieceBytes) {
    const int64_t piece = std::min(bytes - done, kPieceBytes);
    std::byte* staged = Stage(piece);
    if (!Interrupt()) return;
    std::memcpy(staged, static_cast<const std::byte*>(from) + done, piece);
    Note(queue_->Copy(static_cast<std::byte*>(to) + done, staged, piece, CopyKind::kToDevice));
  }
}

void Stream::Download(void* to, const void* from, int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  card_.Count(&DeviceCounts::downloaded_bytes, bytes);
  for (int64_t done = 0; done < bytes; done += kPieceBytes) {
    const int64_t piece = std::min(bytes - done, kPieceBytes);
    std::byte* staged = Stage(piece);
    if (!Interrupt()) return;
    Note(
        queue_->Copy(staged, static_cast<const std::byte*>(from) + done, piece, CopyKind::kToHost));
    arrivals_.push_back({static_cast<std::byte*>(to) + done, staged, piece});
  }
}

void Stream::Copy(void* to, const void* from, int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > 0 && Interrupt()) Note(queue_->Copy(to, from, bytes, CopyKind::kOnDevice));
}

void Stream::Launch(const KernelLaunch& launch, size_t bytes) {
  if (launch.count == 0) return;
  const std::scoped_lock lock(mutex_);
  segment_.Add(launch, bytes);
  if (segment_.size() == kSegmentSizes[std::min(segments_in_row_, std::size(kSegmentSizes) - 1)])
    EndSegment();
}

// The plug-in may ask for memory, and so for a Drain. It must not find the lock held.
void Stream::Lend(absl::FunctionRef<void(void* cuda_stream)> queue_work) {
  const auto call = [](void* closure, void* stream) {
    (*static_cast<decltype(queue_work)*>(closure))(stream);
  };
  std::unique_lock lock(mutex_);
  if (!Interrupt()) return;
  lock.unlock();
  const char* failure = queue_->Lend(call, &queue_work);
  lock.lock();
  is_busy_ = true;
  Note(failure);
}

void Stream::Submit() {
  const std::scoped_lock lock(mutex_);
  EndSegment();
  segments_in_row_ = 0;
}

absl::Status Stream::Wait() {
  const std::scoped_lock lock(mutex_);
  CatchUp();
  return std::exchange(status_, absl::OkStatus());
}

void Stream::Drain() {
  const std::scoped_lock lock(mutex_);
  CatchUp();
}

void Stream::Note(const char* failure) {
  if (failure != nullptr)
    status_.Update(absl::UnavailableError(absl::StrCat("the GPU failed: ", failure)));
}

void Stream::EndSegment() {
  if (segment_.size() == 0) return;
  if (status_.ok()) {
    const GpuGraph* graph = graphs_.GraphOf(segment_, *queue_);
    Note(graph != nullptr ? queue_->Launch(*graph) : queue_->Launch(segment_.launches()));
    card_.Count(&DeviceCounts::launches, graph != nullptr ? 1 : segment_.size());
    card_.Count(&DeviceCounts::kernels, segment_.size());
    is_busy_ = true;
  }
  segment_.Clear();
  ++segments_in_row_;
}

bool Stream::Interrupt() {
  EndSegment();
  segments_in_row_ = 0;
  is_busy_ = true;
  return status_.ok();
}

std::byte* Stream::Stage(int64_t bytes) {
  if (staged_ + bytes > kStagingBytes) CatchUp();
  return staging_ + std::exchange(staged_, staged_ + RoundUp(bytes, 256));
}

void Stream::CatchUp() {
  EndSegment();
  segments_in_row_ = 0;
  if (!std::exchange(is_busy_, false)) return;
  card_.Count(&DeviceCounts::waits, 1);
  Note(queue_->Wait());
  for (const Arrival& arrival : arrivals_) std::memcpy(arrival.to, arrival.from, arrival.bytes);
  arrivals_.clear();
  staged_ = 0;
}

}  // namespace skiff
