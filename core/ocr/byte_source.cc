#include "read_file.h"

#include <fstream>

#include "failures.h"

namespace skiff::ocr {

std::string ReadFile(const std::filesystem::path& path, int64_t most_megabytes) {
  const std::filesystem::file_status status = std::filesystem::status(path);
  if (!exists(status)) Fail(ErrorCode::kNotFound, "there is no such file");
  // A pipe or a device might never end.
  if (!is_regular_file(status)) {
    Fail(ErrorCode::kInvalidArgument,
         is_directory(status) ? "it is a folder" : "it is no plain file");
  }
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path));
  if (size > most_megabytes * 1'000'000) {
    Fail(ErrorCode::kResourceExhausted, "it has ", size, " bytes, and the limit is ",
         most_megabytes, " MB");
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), size)) {
    Fail(ErrorCode::kFileAccess, "it cannot be read");
  }
  return bytes;
}

}  // namespace skiff::ocr
