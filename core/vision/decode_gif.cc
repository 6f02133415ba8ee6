#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "decode.h"
#include "failures.h"
#include "feed.h"
#include "gif_lib.h"
#include "transparency.h"

namespace skiff::vision {
namespace {

class GifReader {
 public:
  GifReader(ByteSource& bytes, const CallLimits& limits) : feed_(bytes, limits), limits_(limits) {
    int error = 0;
    file_.reset(DGifOpen(&feed_, Supply, &error));
    if (file_ == nullptr) Damaged(error);
  }

  Picture Read() {
    SkipToFirstFrame();
    Check(DGifGetImageDesc(file_.get()));
    const GifImageDesc& frame = file_->Image;
    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : file_->SColorMap;
    if (palette == nullptr) Damaged(D_GIF_ERR_NO_COLOR_MAP);
    if (frame.Width <= 0 || frame.Height <= 0) Damaged(D_GIF_ERR_NO_IMAG_DSCR);
    const int width = std::max(file_->SWidth, frame.Left + frame.Width);
    const int height = std::max(file_->SHeight, frame.Top + frame.Height);
    CheckImageSize(width, height);
    limits_.CheckDecodedBytes(int64_t{4} * width * height);
    Picture picture(width, height, 4);
    std::fill_n(picture.mutable_row(0), 4 * picture.bounds().area(), 0);

    std::vector<GifPixelType> indices(frame.Width);
    for (const int y : RowsInOrder(frame)) {
      limits_.CheckTime();
      Check(DGifGetLine(file_.get(), indices.data(), frame.Width));
      uint8_t* to = picture.mutable_row(frame.Top + y) + ptrdiff_t{4} * frame.Left;
      for (const GifPixelType index : indices) {
        const auto [red, green, blue] =
            index < palette->ColorCount ? palette->Colors[index] : GifColorType{};
        const uint8_t alpha = index == control_.TransparentColor ? 0 : 255;
        to = std::ranges::copy(std::array{red, green, blue, alpha}, to).out;
      }
    }
    Flatten(picture, limits_);
    return picture;
  }

 private:
  struct Closer {
    void operator()(GifFileType* file) const { DGifCloseFile(file, nullptr); }
  };

  static int Supply(GifFileType* file, GifByteType* to, int count) {
    const std::string_view bytes = static_cast<Feed*>(file->UserData)->Next(count);
    std::ranges::copy(bytes, to);
    return static_cast<int>(bytes.size());
  }

  static std::vector<int> RowsInOrder(const GifImageDesc& frame) {
    std::vector<int> rows;
    const auto add = [&](int first, int step) {
      for (int y = first; y < frame.Height; y += step) rows.push_back(y);
    };
    add(0, frame.Interlace ? 8 : 1);
    for (int step = 8; frame.Interlace && step > 1; step /= 2) add(step / 2, step);
    return rows;
  }

  void SkipToFirstFrame() {
    for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != IMAGE_DESC_RECORD_TYPE;) {
      Check(DGifGetRecordType(file_.get(), &record));
      if (record == TERMINATE_RECORD_TYPE) Damaged(D_GIF_ERR_NO_IMAG_DSCR);
      if (record != EXTENSION_RECORD_TYPE) continue;
      int kind = 0;
      GifByteType* block = nullptr;
      Check(DGifGetExtension(file_.get(), &kind, &block));
      if (kind == GRAPHICS_EXT_FUNC_CODE && block != nullptr)
        DGifExtensionToGCB(block[0], block + 1, &control_);
      while (block != nullptr) Check(DGifGetExtensionNext(file_.get(), &block));
    }
  }

  void Check(int result) const {
    if (result == GIF_ERROR) Damaged(file_->Error);
  }

  [[noreturn]] void Damaged(int error) const {
    feed_.ThrowIfFailed();
    const char* cause = GifErrorString(error);
    Fail(ErrorCode::kDataLoss, "the GIF is damaged or cut short", cause != nullptr ? ": " : "",
         cause != nullptr ? cause : "");
  }

  Feed feed_;
  const CallLimits& limits_;
  std::unique_ptr<GifFileType, Closer> file_;
  GraphicsControlBlock control_ = {0, false, 0, NO_TRANSPARENT_COLOR};
};

}  // namespace

Picture DecodeGif(ByteSource& bytes, const CallLimits& limits) {
  return GifReader(bytes, limits).Read();
}

}  // namespace skiff::vision
