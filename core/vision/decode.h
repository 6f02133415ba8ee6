// The decoders of image files. Each throws as DecodeImage does, or for the call's limits.
#ifndef SKIFF_CORE_VISION_DECODE_H_
#define SKIFF_CORE_VISION_DECODE_H_

#include <filesystem>
#include <string_view>

#include "byte_source.h"
#include "picture.h"

namespace skiff::vision {

enum class FileKind { kBmp, kGif, kJpeg, kPdf, kPng, kTiff, kWebp };

// By the file's first bytes. Throws if it is of none of those kinds.
FileKind KindOf(ByteSource& bytes);

// These choose the decoder, and refuse a file of several pages.
Picture Decode(ByteSource& bytes, const CallLimits& limits);
Picture Decode(std::span<const std::byte> encoded, const CallLimits& limits);
Picture DecodeFile(const std::filesystem::path& path, const CallLimits& limits);

// Of an animation, these give the first frame.
Picture DecodeBmp(ByteSource& bytes, const CallLimits& limits);
Picture DecodeGif(ByteSource& bytes, const CallLimits& limits);
Picture DecodeJpeg(ByteSource& bytes, const CallLimits& limits);
Picture DecodePng(ByteSource& bytes, const CallLimits& limits);
Picture DecodeWebp(ByteSource& bytes, const CallLimits& limits);

struct JpegHeader {
  // Before it is turned.
  int width;
  int height;
  int components;
  // Whether it holds the light that each of four inks lets through.
  bool is_inverted;
  bool is_arithmetic;
  Turn turn;
};
JpegHeader ReadJpegHeader(ByteSource& bytes);

// Throws if a file of that size is too large to be an image, or to be held in memory as a document.
void CheckFileSize(int64_t bytes);

// What an EXIF block, from its TIFF header on, asks for. A damaged one asks for nothing.
Turn TurnInExif(std::string_view tiff);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_DECODE_H_
