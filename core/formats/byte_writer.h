#ifndef SKIFF_CORE_FORMATS_BYTE_WRITER_H_
#define SKIFF_CORE_FORMATS_BYTE_WRITER_H_

#include <bit>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/file.h"
#include "core/base/status.h"

namespace skiff {

// Writes a file or a block of memory from front to back.
class ByteWriter {
 public:
  // To memory.
  ByteWriter() = default;
  // To a file that appears at `path` only if Commit succeeds.
  static absl::StatusOr<ByteWriter> Create(const std::filesystem::path& path,
                                           os::IfExists if_exists = os::IfExists::kReplace);

  // Small writes to a file are gathered, so their failure may show only in a later call.
  absl::Status Write(std::string_view bytes);
  absl::Status Write(const void* bytes, int64_t count) {
    return Write({static_cast<const char*>(bytes), static_cast<size_t>(count)});
  }

  // Little-endian.
  template <class Integer>
  absl::Status WriteInteger(Integer value) {
    static_assert(std::endian::native == std::endian::little);
    return Write(&value, sizeof value);
  }

  // As in os::StagedFile. In memory they do nothing.
  absl::Status Flush();
  absl::Status Commit();

  // Makes room in memory for `bytes` in all, so that writing them moves none.
  void Reserve(int64_t bytes) { buffer_.reserve(bytes); }
  // What was written to memory.
  std::string TakeBytes() && { return std::move(buffer_); }

 private:
  explicit ByteWriter(os::StagedFile file) : file_(std::move(file)) {}

  absl::Status Drain();

  std::optional<os::StagedFile> file_;
  // What the file has not been given yet.
  std::string buffer_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_BYTE_WRITER_H_
