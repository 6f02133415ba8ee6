#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <vector>

#include "decode.h"
#include "failures.h"
#include "feed.h"
// These need <cstdio>, and the second needs the first.
// clang-format off
#include "jpeglib.h"
#include "jerror.h"
// clang-format on

namespace skiff::vision {
namespace {

class JpegReader {
 public:
  JpegReader(ByteSource& bytes, const CallLimits& limits) : feed_(bytes, limits), limits_(limits) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = Abandon;
    // Other warnings are of faults that viewers pass over too.
    errors_.emit_message = [](j_common_ptr info, int /*level*/) {
      // A file of one scan that lacks only its last marker has all its pixels.
      const jpeg_decompress_struct& file = Of(info).info_;
      const bool has_one_scan =
          !file.progressive_mode && !file.arith_code && file.comps_in_scan == file.num_components;
      const int code = info->err->msg_code;
      if (code == JWRN_HIT_MARKER || (code == JWRN_JPEG_EOF && !has_one_scan)) Abandon(info);
    };
    // Each scan of a progressive image, however few its bytes, takes a pass over all the pixels.
    progress_.progress_monitor = [](j_common_ptr info) {
      constexpr int kMostScans = 100;
      if (Of(info).info_.input_scan_number > kMostScans)
        ERREXIT1(info, JERR_BAD_SCAN_SCRIPT, kMostScans);
      if (!Of(info).feed_.MayGoOn()) Abandon(info);
    };
    source_.init_source = source_.term_source = [](j_decompress_ptr) {};
    source_.fill_input_buffer = Supply;
    source_.skip_input_data = Skip;
    source_.resync_to_restart = jpeg_resync_to_restart;
    Call([&] { jpeg_create_decompress(&info_); });
    info_.progress = &progress_;
    info_.src = &source_;
  }
  ~JpegReader() { jpeg_destroy_decompress(&info_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  JpegHeader ReadHeader() {
    Call([&] {
      jpeg_save_markers(&info_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&info_, TRUE);
    });
    return {.width = static_cast<int>(info_.image_width),
            .height = static_cast<int>(info_.image_height),
            .components = info_.num_components,
            .is_inverted = info_.num_components == 4 && info_.saw_Adobe_marker != FALSE,
            .is_arithmetic = info_.arith_code != FALSE,
            .turn = ExifTurn()};
  }

  Picture Read() {
    const JpegHeader header = ReadHeader();
    CheckImageSize(info_.image_width, info_.image_height);
    const bool has_inks = info_.num_components == 4;
    const int channels = info_.num_components == 1 ? 1 : 3;
    info_.out_color_space = has_inks ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    limits_.CheckDecodedBytes(int64_t{channels} * info_.image_width * info_.image_height +
                              CoefficientBytes());
    Picture picture(header.width, header.height, channels);
    // The units are none, inches and centimetres.
    const double scale = info_.density_unit == 2 ? 2.54 : info_.density_unit == 1 ? 1 : 0;
    picture.set_dots_per_inch({info_.X_density * scale, info_.Y_density * scale});
    std::vector<uint8_t> inks(has_inks ? 4 * picture.width() : 0);
    Call([&] {
      jpeg_start_decompress(&info_);
      for (int y = 0; y < picture.height(); ++y) {
        uint8_t* row = has_inks ? inks.data() : picture.mutable_row(y);
        jpeg_read_scanlines(&info_, &row, 1);
        if (has_inks) ConvertInks(inks, picture.mutable_row(y));
      }
    });
    return picture.Turned(header.turn);
  }

 private:
  static JpegReader& Of(j_common_ptr info) { return *static_cast<JpegReader*>(info->client_data); }
  [[noreturn]] static void Abandon(j_common_ptr info) { std::longjmp(Of(info).escape_, 1); }

  static boolean Supply(j_decompress_ptr info) {
    constexpr int64_t kChunk = 1 << 16;
    std::string_view bytes = Of(reinterpret_cast<j_common_ptr>(info)).feed_.Next(kChunk);
    if (bytes.empty()) {
      WARNMS(info, JWRN_JPEG_EOF);
      bytes = "\xFF\xD9";  // The marker that ends an image.
    }
    info->src->next_input_byte = reinterpret_cast<const uint8_t*>(bytes.data());
    info->src->bytes_in_buffer = bytes.size();
    return TRUE;
  }

  static void Skip(j_decompress_ptr info, long count) {
    jpeg_source_mgr& source = *info->src;
    for (; count > static_cast<long>(source.bytes_in_buffer); Supply(info))
      count -= static_cast<long>(source.bytes_in_buffer);
    source.next_input_byte += std::max(count, 0L);
    source.bytes_in_buffer -= std::max(count, 0L);
  }

  // An image of several scans is held whole as coefficients, before any pixel is known.
  int64_t CoefficientBytes() {
    if (jpeg_has_multiple_scans(&info_) == FALSE) return 0;
    int64_t blocks = 0;
    for (const jpeg_component_info& component : std::span(info_.comp_info, info_.num_components))
      blocks += int64_t{component.width_in_blocks} * component.height_in_blocks;
    return blocks * int64_t{sizeof(JBLOCK)};
  }

  // libjpeg leaves by longjmp, so `calls` must hold nothing that has a destructor.
  template <class Calls>
  void Call(const Calls& calls) {
    if (setjmp(escape_) == 0) {
      calls();
      return feed_.ThrowIfFailed();
    }
    feed_.ThrowIfFailed();
    std::array<char, JMSG_LENGTH_MAX> message;
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message.data());
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED) {
      Fail(ErrorCode::kUnimplemented, "it is a rare kind of JPEG: ", message.data());
    }
    Fail(ErrorCode::kDataLoss, "the JPEG is damaged or cut short: ", message.data());
  }

  // Adobe's files, which nearly all are, hold the light that each ink lets through.
  void ConvertInks(const std::vector<uint8_t>& inks, uint8_t* rgb) const {
    const int invert = info_.saw_Adobe_marker ? 0 : 255;
    for (size_t i = 0; i < inks.size(); i += 4) {
      for (int c = 0; c < 3; ++c)
        *rgb++ = ((inks[i + c] ^ invert) * (inks[i + 3] ^ invert) + 127) / 255;
    }
  }

  Turn ExifTurn() const {
    constexpr std::string_view kExif("Exif\0\0", 6);
    for (const auto* marker = info_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (data.starts_with(kExif)) return TurnInExif(data.substr(kExif.size()));
    }
    return Turn::kNone;
  }

  Feed feed_;
  const CallLimits& limits_;
  jpeg_decompress_struct info_ = {};
  jpeg_source_mgr source_ = {};
  jpeg_error_mgr errors_ = {};
  jpeg_progress_mgr progress_ = {};
  std::jmp_buf escape_;
};

}  // namespace

JpegHeader ReadJpegHeader(ByteSource& bytes) { return JpegReader(bytes, {}).ReadHeader(); }

Picture DecodeJpeg(ByteSource& bytes, const CallLimits& limits) {
  return JpegReader(bytes, limits).Read();
}

}  // namespace skiff::vision
