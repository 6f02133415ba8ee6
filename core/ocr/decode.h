// Each of these throws as DecodeImage does.
#ifndef SKIFF_CORE_OCR_DECODE_H_
#define SKIFF_CORE_OCR_DECODE_H_

#include <filesystem>
#include <string_view>

#include "picture.h"

namespace skiff::ocr {

// By the kind that its first bytes show.
Picture Decode(std::string_view bytes);
Picture DecodeFile(const std::filesystem::path& path);

Picture DecodeBmp(std::string_view bytes);
Picture DecodeJpeg(std::string_view bytes);
Picture DecodePng(std::string_view bytes);

// What an EXIF block, from its TIFF header on, asks for. A damaged one asks for nothing.
Turn TurnInExif(std::string_view tiff);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DECODE_H_
