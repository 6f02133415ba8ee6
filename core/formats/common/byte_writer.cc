#include "core/formats/common/byte_writer.h"

#include <algorithm>
#include <utility>

namespace skiff {

absl::StatusOr<ByteWriter> ByteWriter::Create(const std::filesystem::path& path,
                                              os::IfExists if_exists) {
  SKIFF_ASSIGN_OR_RETURN(os::StagedFile file, os::StagedFile::Create(path, if_exists));
  return ByteWriter(std::move(file));
}

absl::Status ByteWriter::Write(std::string_view bytes) {
  if (memory_) {
    if (bytes.size() > memory_->size()) return absl::InternalError("the buffer is too small");
    std::ranges::copy(std::as_bytes(std::span(bytes)), memory_->begin());
    memory_ = memory_->subspan(bytes.size());
    return absl::OkStatus();
  }
  constexpr size_t kBufferBytes = 1 << 16;
  if (file_ && buffer_.size() + bytes.size() > kBufferBytes) {
    SKIFF_RETURN_IF_ERROR(Drain());
    return file_->Write(bytes);
  }
  buffer_ += bytes;
  return absl::OkStatus();
}

absl::Status ByteWriter::Flush() {
  SKIFF_RETURN_IF_ERROR(Drain());
  return file_ ? file_->Flush() : absl::OkStatus();
}

absl::Status ByteWriter::Commit() {
  SKIFF_RETURN_IF_ERROR(Drain());
  return file_ ? file_->Commit() : absl::OkStatus();
}

absl::Status ByteWriter::CommitAs(std::string_view name) {
  SKIFF_RETURN_IF_ERROR(Drain());
  return file_ ? file_->CommitAs(name) : absl::OkStatus();
}

absl::Status ByteWriter::Drain() {
  return file_ ? file_->Write(std::exchange(buffer_, {})) : absl::OkStatus();
}

}  // namespace skiff
