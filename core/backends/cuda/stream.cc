#include "core/backends/cuda/stream.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

constexpr int64_t kStagingBytes = 16 << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Stream>> Stream::Create(GpuDriver& driver, int card) {
  std::unique_ptr<Stream> stream(new Stream(driver, card));
  GpuQueue* queue = nullptr;
  void* staging = nullptr;
  const char* failure = driver.NewQueue(card, queue);
  stream->queue_.reset(queue);
  if (failure == nullptr)
    failure = driver.Allocate(card, MemoryKind::kPinned, kStagingBytes, staging);
  if (failure != nullptr)
    return absl::UnavailableError(absl::StrCat("cannot make a stream: ", failure));
  stream->staging_ = static_cast<std::byte*>(staging);
  return stream;
}

Stream::~Stream() {
  if (staging_ != nullptr) driver_.Free(card_, MemoryKind::kPinned, staging_);
}

void Stream::Upload(void* to, const void* from, int64_t bytes) {
  for (int64_t done = 0; done < bytes && status_.ok();) {
    const int64_t part = std::min(bytes - done, kStagingBytes);
    if (staged_ + part > kStagingBytes) Drain();
    std::memcpy(staging_ + staged_, static_cast<const std::byte*>(from) + done, part);
    Note(queue_->Copy(static_cast<std::byte*>(to) + done, staging_ + staged_, part,
                      CopyKind::kToDevice));
    staged_ += RoundUp(part, 256);
    done += part;
  }
}

void Stream::Copy(void* to, const void* from, int64_t bytes) {
  if (bytes > 0 && status_.ok()) Note(queue_->Copy(to, from, bytes, CopyKind::kOnDevice));
}

void Stream::Launch(int kernel, const void* parameters, int64_t count) {
  if (count > 0 && status_.ok()) Note(queue_->Launch(kernel, parameters, count));
}

void Stream::Multiply(const BlasProduct& product) {
  if (status_.ok()) Note(queue_->Multiply(product));
}

void Stream::Lend(absl::FunctionRef<void(void* cuda_stream)> queue_work) {
  const auto call = [](void* closure, void* stream) {
    (*static_cast<decltype(queue_work)*>(closure))(stream);
  };
  if (status_.ok()) Note(queue_->Lend(call, &queue_work));
}

// The uploads that read the staging memory come earlier in the queue, so all of it is free to use.
absl::Status Stream::Download(void* to, const void* from, int64_t bytes) {
  if (bytes == 0) return Wait();
  for (int64_t done = 0; done < bytes; done += kStagingBytes) {
    const int64_t part = std::min(bytes - done, kStagingBytes);
    Note(queue_->Copy(staging_, static_cast<const std::byte*>(from) + done, part,
                      CopyKind::kToHost));
    SKIFF_RETURN_IF_ERROR(Wait());
    std::memcpy(static_cast<std::byte*>(to) + done, staging_, part);
  }
  return absl::OkStatus();
}

absl::Status Stream::Wait() {
  Drain();
  return std::exchange(status_, absl::OkStatus());
}

void Stream::Note(const char* failure) {
  if (failure != nullptr)
    status_.Update(absl::UnavailableError(absl::StrCat("the GPU failed: ", failure)));
}

void Stream::Drain() {
  Note(queue_->Wait());
  staged_ = 0;
}

}  // namespace skiff
