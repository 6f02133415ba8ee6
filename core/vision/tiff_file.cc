#include "tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "absl/strings/match.h"
#include "failures.h"
#include "feed.h"
#include "resize.h"
#include "tiffio.h"
#include "transparency.h"

namespace skiff::vision {
namespace {

// One use of libtiff, whose messages it keeps.
class TiffReader {
 public:
  // `mode` is as for TIFFOpen.
  TiffReader(const ByteSource& bytes, const char* mode, const CallLimits& limits)
      : bytes_(bytes), feed_(bytes_, limits), limits_(limits) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (options == nullptr) throw std::bad_alloc();
    constexpr int64_t kLargestBlock = 8 * kMaxImagePixels;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestBlock);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), NoteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), NoteWarning, this);
    tiff_.reset(TIFFClientOpenExt(
        "", mode, this, Supply, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, Seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) { return static_cast<toff_t>(Of(self).bytes_.size()); }, nullptr,
        nullptr, options.get()));
    Check(tiff_ != nullptr);
  }

  TIFF* get() const { return tiff_.get(); }

  template <class T>
  T Tag(uint32_t tag, T usual = 0) const {
    TIFFGetField(get(), tag, &usual);
    return usual;
  }

  Picture Read(uint64_t directory) {
    Check(TIFFSetSubDirectory(get(), directory) != 0);
    CheckImageSize(Tag<uint32_t>(TIFFTAG_IMAGEWIDTH), Tag<uint32_t>(TIFFTAG_IMAGELENGTH));
    CheckImageSize(Tag<uint32_t>(TIFFTAG_TILEWIDTH, 1), Tag<uint32_t>(TIFFTAG_TILELENGTH, 1));
    const auto coding = Tag<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(coding) == 0) {
      const TIFFCodec* codec = TIFFFindCODEC(coding);
      Fail(ErrorCode::kUnimplemented, "it is a TIFF compressed by ",
           codec != nullptr ? codec->name : absl::StrCat("method ", coding), "; save it with LZW");
    }
    // Faults in tags that did not stop libtiff are of no account.
    fault_ = {};
    is_decoding_ = true;
    const int width = static_cast<int>(Tag<uint32_t>(TIFFTAG_IMAGEWIDTH));
    const int height = static_cast<int>(Tag<uint32_t>(TIFFTAG_IMAGELENGTH));
    Picture picture = HasPlainRows() ? ReadRows(width, height) : ReadAnyKind(width, height);
    // A telephone line spoils a few rows of a fax, and the next ones are right again.
    constexpr int kRowsToEachBadOne = 20;
    Check(faults_ <= (coding == COMPRESSION_CCITTFAX3 ? height / kRowsToEachBadOne : 0));

    constexpr double kCentimetresInAnInch = 2.54;
    const bool is_metric = Tag<uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER;
    picture.set_dots_per_inch(
        Vec{Tag<float>(TIFFTAG_XRESOLUTION), Tag<float>(TIFFTAG_YRESOLUTION)} *
        (is_metric ? kCentimetresInAnInch : 1));
    return picture.Turned(static_cast<Turn>(Tag<uint16_t>(TIFFTAG_ORIENTATION, 1)));
  }

 private:
  struct Closer {
    void operator()(TIFF* tiff) const { TIFFClose(tiff); }
  };

  static TiffReader& Of(void* self) { return *static_cast<TiffReader*>(self); }

  static tmsize_t Supply(thandle_t self, void* to, tmsize_t count) {
    constexpr tmsize_t kChunk = 1 << 20;
    tmsize_t done = 0;
    for (std::string_view bytes;
         !(bytes = Of(self).feed_.Next(std::min(count - done, kChunk))).empty();
         done += std::ssize(bytes)) {
      std::ranges::copy(bytes, static_cast<char*>(to) + done);
    }
    return done;
  }

  static toff_t Seek(thandle_t self, toff_t offset, int origin) {
    TiffReader& reader = Of(self);
    const toff_t size = reader.bytes_.size();
    offset += origin == SEEK_CUR ? reader.feed_.offset() : origin == SEEK_END ? size : 0;
    reader.feed_.MoveTo(static_cast<int64_t>(std::min(offset, size)));
    return offset;
  }

  static int NoteError(TIFF*, void* self, const char*, const char* format, va_list values) {
    TiffReader& reader = Of(self);
    reader.faults_ += reader.is_decoding_ ? 1 : 0;
    if (reader.fault_[0] == 0)
      std::vsnprintf(reader.fault_.data(), reader.fault_.size(), format, values);
    return 1;
  }

  // Of wrong or missing pixels, the decoders of faxes and of JPEG only warn.
  static int NoteWarning(TIFF*, void* self, const char* module, const char* format,
                         va_list values) {
    std::array<char, 200> text;
    std::vsnprintf(text.data(), text.size(), format, values);
    const bool is_loss = (module != nullptr && absl::StartsWith(module, "Fax")) ||
                         absl::StrContainsIgnoreCase(text.data(), "premature end");
    if (TiffReader& reader = Of(self); is_loss && reader.is_decoding_ && reader.faults_++ == 0)
      reader.fault_ = text;
    return 1;
  }

  void Check(bool is_sound) const {
    feed_.ThrowIfFailed();
    if (is_sound) return;
    Fail(ErrorCode::kDataLoss, "the TIFF is damaged or cut short", fault_[0] != 0 ? ": " : "",
         fault_.data());
  }

  // Whether it is grey or RGB in strips, as scans are.
  bool HasPlainRows() const {
    const auto colours = Tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    const auto samples = Tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const auto bits = Tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    if (TIFFIsTiled(get()) != 0 || Tag<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG)
      return false;
    if (colours <= PHOTOMETRIC_MINISBLACK) return samples == 1 && bits > 0 && 8 % bits == 0;
    return colours == PHOTOMETRIC_RGB && samples == 3 && bits == 8 &&
           Tag<uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE;
  }

  Picture ReadRows(int width, int height) {
    const int samples = Tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const int bits = Tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const int most = (1 << bits) - 1;
    const int gain = 255 / most;
    const int invert = Tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? 255 : 0;
    limits_.CheckDecodedBytes(int64_t{samples} * width * height);
    const Picture picture(width, height, samples);
    std::vector<uint8_t> row(std::max<int64_t>(TIFFScanlineSize(get()), int64_t{width} * samples));
    for (int y = 0; y < height; ++y) {
      limits_.CheckTime();
      Check(TIFFReadScanline(get(), row.data(), y, 0) > 0);
      uint8_t* to = picture.mutable_row(y);
      for (int bit = 0; bit < width * samples * bits; bit += bits)
        *to++ = (row[bit >> 3] >> (8 - bits - (bit & 7)) & most) * gain ^ invert;
    }
    return picture;
  }

  Picture ReadAnyKind(int width, int height) {
    std::array<char, 1024> cause = {};
    TIFFRGBAImage image;
    if (TIFFRGBAImageBegin(&image, get(), /*stoponerr=*/1, cause.data()) == 0)
      Fail(ErrorCode::kUnimplemented, "it is a rare kind of TIFF: ", cause.data());
    const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> ender(&image, TIFFRGBAImageEnd);
    image.req_orientation = image.orientation;
    const int64_t part = TIFFIsTiled(get()) != 0 ? TIFFTileSize(get()) : TIFFStripSize(get());
    limits_.CheckDecodedBytes(int64_t{4} * width * height + part);
    Picture picture(width, height, 4);
    uint8_t* pixel = picture.mutable_row(0);
    Check(TIFFRGBAImageGet(&image, reinterpret_cast<uint32_t*>(pixel), width, height) != 0);
    if (image.alpha == 0) return picture;
    // libtiff has multiplied the colours by their alpha, unless they are grey.
    const bool is_multiplied = image.alpha == EXTRASAMPLE_ASSOCALPHA ||
                               image.photometric > PHOTOMETRIC_MINISBLACK || image.isContig == 0;
    for (int64_t left = is_multiplied ? picture.bounds().area() : 0; left > 0; --left, pixel += 4) {
      for (int c = 0; c < 3 && pixel[3] != 0; ++c)
        pixel[c] = std::min(pixel[c] * 255 / pixel[3], 255);
    }
    Flatten(picture, limits_);
    return picture;
  }

  ByteSource bytes_;
  Feed feed_;
  const CallLimits& limits_;
  std::array<char, 200> fault_ = {};
  bool is_decoding_ = false;
  int faults_ = 0;
  std::unique_ptr<TIFF, Closer> tiff_;
};

}  // namespace

TiffFile::TiffFile(const ByteSource& bytes, int most_pages) : bytes_(bytes) {
  const CallLimits no_limits;
  // With "O", the offsets of the strips are not read.
  const TiffReader reader(bytes, "rmO", no_limits);
  const uint64_t first = TIFFCurrentDirOffset(reader.get());
  while (page_count() <= most_pages) {
    if ((reader.Tag<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
      directories_.push_back(TIFFCurrentDirOffset(reader.get()));
    if (TIFFLastDirectory(reader.get()) != 0) break;
    if (TIFFReadDirectory(reader.get()) != 0) continue;
    directories_.push_back(kLost);
    break;
  }
  if (directories_.empty()) directories_.push_back(first);
}

Picture TiffFile::Page(int index, const CallLimits& limits) const {
  if (directories_[index] == kLost) {
    Fail(ErrorCode::kDataLoss,
         "the TIFF is damaged or cut short: this page and any after it are lost");
  }
  return TiffReader(bytes_, "rmh", limits).Read(directories_[index]);
}

Picture WithSquarePixels(const Picture& picture, const CallLimits& limits) {
  // Nearly square is as good, and a greater ratio than any machine's is a mistake.
  constexpr double kLeastRatio = 1.1;
  constexpr double kGreatestRatio = 4.5;
  const auto [across, down] = picture.dots_per_inch();
  const double finer = std::max(across, down);
  const double ratio = finer / std::min(across, down);
  if (!(ratio >= kLeastRatio && ratio <= kGreatestRatio)) return picture;
  const auto width = static_cast<int>(std::lround(picture.width() * finer / across));
  const auto height = static_cast<int>(std::lround(picture.height() * finer / down));
  CheckImageSize(width, height);
  limits.CheckDecodedBytes(int64_t{picture.channels()} * width * height);
  Picture square =
      Resized(picture, width, height, Interpolation::kLinear, {0, 0, width, height}, limits);
  square.set_dots_per_inch({finer, finer});
  return square;
}

}  // namespace skiff::vision
