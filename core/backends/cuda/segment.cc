#include "core/backends/cuda/segment.h"

#include <cstring>

namespace skiff {

void Segment::Add(const KernelLaunch& launch, size_t bytes) {
  const size_t words = bytes / sizeof(int64_t);
  words_.insert(words_.end(), {launch.kernel, launch.count, static_cast<int64_t>(words)});
  words_.resize(words_.size() + words);
  std::memcpy(&words_[words_.size() - words], launch.parameters, bytes);
  ++size_;
}

void Segment::Clear() {
  words_.clear();
  size_ = 0;
}

std::vector<KernelLaunch> Segment::launches() const {
  std::vector<KernelLaunch> launches;
  launches.reserve(size_);
  for (size_t i = 0; i < words_.size(); i += 3 + words_[i + 2])
    launches.push_back({static_cast<int>(words_[i]), &words_[i + 3], words_[i + 1]});
  return launches;
}

}  // namespace skiff
