#include "byte_source.h"

#include <algorithm>

#include "failures.h"

namespace skiff::vision {

ByteSource::ByteSource(const std::filesystem::path& path, int64_t most_megabytes) {
  const std::filesystem::file_status status = std::filesystem::status(path);
  if (!exists(status)) Fail(ErrorCode::kNotFound, "there is no such file");
  // A pipe or a device might never end.
  if (!is_regular_file(status)) {
    Fail(ErrorCode::kInvalidArgument,
         is_directory(status) ? "it is a folder" : "it is no plain file");
  }
  size_ = static_cast<int64_t>(std::filesystem::file_size(path));
  if (size_ > most_megabytes * 1'000'000) {
    Fail(ErrorCode::kResourceExhausted, "it has ", size_, " bytes, and the limit is ",
         most_megabytes, " MB");
  }
  file_.open(path, std::ios::binary);
}

void ByteSource::Fetch(int64_t offset, int64_t count) {
  constexpr int64_t kLeastBytes = 1 << 16;
  held_ = {};
  buffer_.resize(std::min(std::max(count, kLeastBytes), size_ - offset));
  if (!file_.seekg(offset).read(buffer_.data(), std::ssize(buffer_)))
    Fail(ErrorCode::kFileAccess, "it cannot be read");
  held_ = buffer_;
  start_ = offset;
}

std::string ReadFile(const std::filesystem::path& path, int64_t most_megabytes) {
  ByteSource file(path, most_megabytes);
  return std::string(file.Read(0, file.size()));
}

}  // namespace skiff::vision
