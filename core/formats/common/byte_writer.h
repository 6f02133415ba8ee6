#ifndef SKIFF_CORE_FORMATS_COMMON_BYTE_WRITER_H_
#define SKIFF_CORE_FORMATS_COMMON_BYTE_WRITER_H_

#include <bit>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/file.h"
#include "core/base/status.h"

namespace skiff {

// Writes a file or a block of memory from front to back.
class ByteWriter {
 public:
  // To memory of its own, which grows.
  ByteWriter() = default;
  // To the caller's memory. Writing past its end fails.
  explicit ByteWriter(std::span<std::byte> memory) : memory_(memory) {}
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
  absl::Status CommitAs(std::string_view name);

  // What was written to memory of its own.
  std::string TakeBytes() && { return std::move(buffer_); }

 private:
  explicit ByteWriter(os::StagedFile file) : file_(std::move(file)) {}

  absl::Status Drain();

  std::optional<os::StagedFile> file_;
  // The part that is still to be written.
  std::optional<std::span<std::byte>> memory_;
  // What the file has not been given yet.
  std::string buffer_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_BYTE_WRITER_H_
