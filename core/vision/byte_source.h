#ifndef SKIFF_CORE_VISION_BYTE_SOURCE_H_
#define SKIFF_CORE_VISION_BYTE_SOURCE_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace skiff::os {
class InputFile;
}  // namespace skiff::os

namespace skiff::vision {

// The caller's bytes, or a file of which only a part is in memory at a time. Errors leave the path
// for the caller to add.
class ByteSource {
 public:
  explicit ByteSource(std::string_view bytes) : size_(std::ssize(bytes)), held_(bytes) {}
  ByteSource(const std::filesystem::path& path, int64_t most_megabytes);
  // It reads the same bytes, and another thread may use it.
  ByteSource(const ByteSource& other)
      : size_(other.size_), held_(other.file_ ? "" : other.held_), file_(other.file_) {}
  ByteSource& operator=(const ByteSource&) = delete;

  int64_t size() const { return size_; }
  // `count` bytes, or fewer at the end. They last until the next call.
  std::string_view Read(int64_t offset, int64_t count) {
    if (offset >= size_) return {};
    if (offset < start_ || std::min(offset + count, size_) > start_ + std::ssize(held_))
      Fetch(offset, count);
    return held_.substr(offset - start_, count);
  }

 private:
  void Fetch(int64_t offset, int64_t count);

  int64_t size_ = 0;
  // The bytes from `start_` on.
  std::string_view held_;
  int64_t start_ = 0;
  std::shared_ptr<const os::InputFile> file_;
  std::string buffer_;
};

// All of a file. Errors are as for ByteSource.
std::string ReadFile(const std::filesystem::path& path, int64_t most_megabytes);

// The paths of a folder's entries, in no order.
std::vector<std::filesystem::path> ContentsOf(const std::filesystem::path& folder);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_BYTE_SOURCE_H_
