#include "byte_source.h"

#include <algorithm>

#include "core/base/file.h"
#include "failures.h"

namespace skiff::vision {

ByteSource::ByteSource(const std::filesystem::path& path, int64_t most_megabytes) {
  const os::EntryKind kind = os::KindAt(path);
  if (kind == os::EntryKind::kFolder) Fail(ErrorCode::kInvalidArgument, "it is a folder");
  // A pipe or a device might never end.
  if (kind == os::EntryKind::kOther) Fail(ErrorCode::kInvalidArgument, "it is no plain file");
  absl::StatusOr<os::InputFile> file = os::InputFile::Open(path);
  if (absl::IsNotFound(file.status())) Fail(ErrorCode::kNotFound, "there is no such file");
  if (!file.ok()) Fail(ErrorCode::kFileAccess, file.status().message());
  size_ = file->size();
  if (size_ > most_megabytes * 1'000'000) {
    Fail(ErrorCode::kResourceExhausted, "it has ", size_, " bytes, and the limit is ",
         most_megabytes, " MB");
  }
  file_ = std::make_shared<const os::InputFile>(*std::move(file));
}

void ByteSource::Fetch(int64_t offset, int64_t count) {
  constexpr int64_t kLeastBytes = 1 << 16;
  held_ = {};
  buffer_.resize(std::min(std::max(count, kLeastBytes), size_ - offset));
  if (!file_->Read(offset, std::ssize(buffer_), buffer_.data()).ok())
    Fail(ErrorCode::kFileAccess, "it cannot be read");
  held_ = buffer_;
  start_ = offset;
}

std::string ReadFile(const std::filesystem::path& path, int64_t most_megabytes) {
  ByteSource file(path, most_megabytes);
  return std::string(file.Read(0, file.size()));
}

std::vector<std::filesystem::path> ContentsOf(const std::filesystem::path& folder) {
  absl::StatusOr<std::vector<std::filesystem::path>> paths = os::NamesIn(folder);
  if (!paths.ok()) Fail(ErrorCode::kFileAccess, paths.status().message());
  for (std::filesystem::path& path : *paths) path = folder / path;
  return *std::move(paths);
}

}  // namespace skiff::vision
