#ifndef SKIFF_CORE_OCR_READ_FILE_H_
#define SKIFF_CORE_OCR_READ_FILE_H_

#include <cstdint>
#include <filesystem>
#include <string>

namespace skiff::ocr {

// Errors leave the path for the caller to add.
std::string ReadFile(const std::filesystem::path& path, int64_t most_megabytes);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_READ_FILE_H_
