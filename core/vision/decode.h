// The decoders of image files. Each throws as DecodeImage does, or for the call's limits.
#ifndef SKIFF_CORE_VISION_DECODE_H_
#define SKIFF_CORE_VISION_DECODE_H_

#include <filesystem>
#include <string_view>

#include "byte_source.h"
#include "picture.h"

namespace skiff::vision {

// These two choose the decoder by the file's first bytes.
Picture Decode(std::span<const std::byte> encoded, const CallLimits& limits);
Picture DecodeFile(const std::filesystem::path& path, const CallLimits& limits);

Picture DecodeBmp(ByteSource& bytes, const CallLimits& limits);
Picture DecodeJpeg(ByteSource& bytes, const CallLimits& limits);
Picture DecodePng(ByteSource& bytes, const CallLimits& limits);

// What an EXIF block, from its TIFF header on, asks for. A damaged one asks for nothing.
Turn TurnInExif(std::string_view tiff);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_DECODE_H_
