#ifndef SKIFF_CORE_FORMATS_COMMON_BYTE_READER_H_
#define SKIFF_CORE_FORMATS_COMMON_BYTE_READER_H_

#include <bit>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/file.h"
#include "core/base/status.h"

namespace skiff {

// Reads a file or a block of memory from front to back. Reading past the end is kDataLoss.
// Copies share the file, and each has a position of its own.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes), size_(std::ssize(bytes)) {}
  static absl::StatusOr<ByteReader> Open(const std::filesystem::path& path);
  static ByteReader Owning(std::string bytes);

  // Whether this reads the file that is now at `path`.
  bool IsAt(const std::filesystem::path& path) const { return file_ && file_->IsAt(path); }

  int64_t size() const { return size_; }
  int64_t remaining() const { return size_ - position_; }

  // Fails unless `bytes` more exist. Call it before allocating what a file says it needs.
  absl::Status Require(uint64_t bytes) const;

  absl::Status Read(int64_t bytes, void* destination);
  absl::StatusOr<std::string> ReadString(uint64_t bytes);
  absl::Status Skip(uint64_t bytes);

  // Little-endian.
  template <class Integer>
  absl::StatusOr<Integer> ReadInteger() {
    static_assert(std::endian::native == std::endian::little);
    Integer value = 0;
    SKIFF_RETURN_IF_ERROR(Read(sizeof value, &value));
    return value;
  }

  // Up to `bytes` from the very start, wherever the reader is.
  std::string Head(int64_t bytes) const;

 private:
  explicit ByteReader(os::InputFile file);

  absl::Status ReadAt(int64_t offset, int64_t bytes, void* destination) const;

  std::string_view bytes_;
  int64_t size_;
  std::shared_ptr<const std::string> owned_;
  std::shared_ptr<const os::InputFile> file_;
  int64_t position_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_BYTE_READER_H_
