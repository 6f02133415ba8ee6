#include <algorithm>
#include <memory>

#include "absl/strings/strip.h"
#include "decode.h"
#include "failures.h"
#include "transparency.h"
#include "webp/decode.h"
#include "webp/demux.h"

namespace skiff::vision {

Picture DecodeWebp(ByteSource& bytes, const CallLimits& limits) {
  const auto check = [](bool is_sound) {
    if (!is_sound) Fail(ErrorCode::kDataLoss, "the WebP is damaged or cut short");
  };
  limits.CheckDecodedBytes(bytes.size());
  const std::string_view all = bytes.Read(0, bytes.size());
  const WebPData data{reinterpret_cast<const uint8_t*>(all.data()), all.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data),
                                                                  WebPDemuxDelete);
  WebPIterator frame;
  check(file != nullptr && WebPDemuxGetFrame(file.get(), 1, &frame) != 0);
  const auto width = static_cast<int>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH));
  const auto height = static_cast<int>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  CheckImageSize(width, height);

  const bool has_alpha = frame.has_alpha != 0 || frame.width < width || frame.height < height;
  const int pixel_bytes = has_alpha ? 4 : 3;
  const int64_t size = int64_t{width} * height * pixel_bytes;
  // A lossless image is first decoded whole, at four bytes to a pixel.
  limits.CheckDecodedBytes(size + int64_t{4} * width * height);
  Picture picture(width, height, pixel_bytes);
  if (has_alpha) std::fill_n(picture.mutable_row(0), size, 0);
  uint8_t* corner = picture.mutable_row(frame.y_offset) + ptrdiff_t{frame.x_offset} * pixel_bytes;
  const auto decode = has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  check(decode(frame.fragment.bytes, frame.fragment.size, corner,
               size - (corner - picture.mutable_row(0)), width * pixel_bytes) != nullptr);
  if (has_alpha) Flatten(picture, limits);

  WebPChunkIterator exif;
  if (WebPDemuxGetChunk(file.get(), "EXIF", 1, &exif) == 0) return picture;
  // Some programs keep the label that a JPEG has there.
  return picture.Turned(TurnInExif(absl::StripPrefix(
      {reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size}, {"Exif\0\0", 6})));
}

}  // namespace skiff::vision
