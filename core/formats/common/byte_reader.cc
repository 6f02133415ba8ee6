#include "core/formats/common/byte_reader.h"

#include <algorithm>
#include <utility>

namespace skiff {

absl::StatusOr<ByteReader> ByteReader::Open(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(os::InputFile file, os::InputFile::Open(path));
  return ByteReader(std::move(file));
}

ByteReader::ByteReader(os::InputFile file)
    : size_(file.size()), file_(std::make_shared<const os::InputFile>(std::move(file))) {}

ByteReader ByteReader::Owning(std::string bytes) {
  auto owned = std::make_shared<const std::string>(std::move(bytes));
  ByteReader reader(*owned);
  reader.owned_ = std::move(owned);
  return reader;
}

absl::Status ByteReader::Require(uint64_t bytes) const {
  if (bytes <= static_cast<uint64_t>(remaining())) return absl::OkStatus();
  return DataLoss("the file is cut short: it ends at byte ", size_, ", but ", bytes,
                  " bytes should follow byte ", position_, "; copy or download it again");
}

absl::Status ByteReader::Read(int64_t bytes, void* destination) {
  SKIFF_RETURN_IF_ERROR(Require(bytes));
  return ReadAt(std::exchange(position_, position_ + bytes), bytes, destination);
}

absl::StatusOr<std::string> ByteReader::ReadString(uint64_t bytes) {
  SKIFF_RETURN_IF_ERROR(Require(bytes));
  std::string text(bytes, '\0');
  SKIFF_RETURN_IF_ERROR(Read(std::ssize(text), text.data()));
  return text;
}

absl::Status ByteReader::Skip(uint64_t bytes) {
  SKIFF_RETURN_IF_ERROR(Require(bytes));
  position_ += static_cast<int64_t>(bytes);
  return absl::OkStatus();
}

std::string ByteReader::Head(int64_t bytes) const {
  std::string head(std::min(bytes, size_), '\0');
  return ReadAt(0, std::ssize(head), head.data()).ok() ? head : "";
}

absl::Status ByteReader::ReadAt(int64_t offset, int64_t bytes, void* destination) const {
  if (file_) return file_->Read(offset, bytes, destination);
  std::copy_n(bytes_.data() + offset, bytes, static_cast<char*>(destination));
  return absl::OkStatus();
}

}  // namespace skiff
