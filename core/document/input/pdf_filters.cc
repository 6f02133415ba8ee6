#include "core/document/input/pdf_filters.h"

#include <array>
#include <bit>

#include "core/document/names.h"
#include "core/document/zlib_streams.h"

namespace skiff::document {
namespace {

using Taker = absl::FunctionRef<void(std::string_view)>;

[[noreturn]] void RefuseStream() {
  Fail(ErrorCode::kDataLoss, "the PDF is damaged: a stream cannot be unpacked");
}

std::string FromAscii85(std::string_view text) {
  std::string digits;
  for (const char character : text.substr(0, text.find('~'))) {
    if (character == 'z') digits += "!!!!!";
    if (character >= '!' && character <= 'u') digits += character;
  }
  const size_t missing = (5 - digits.size() % 5) % 5;
  digits.append(missing, 'u');
  std::string bytes;
  for (size_t start = 0; start < digits.size(); start += 5) {
    uint32_t word = 0;
    for (size_t i = start; i < start + 5; ++i) word = word * 85 + (digits[i] - '!');
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
  }
  bytes.resize(bytes.size() - missing);
  return bytes;
}

void UnpackRuns(std::string_view packed, Taker take) {
  constexpr size_t kEnd = 128;
  for (size_t at = 0; at + 1 < packed.size();) {
    const size_t count = static_cast<uint8_t>(packed[at++]);
    if (count == kEnd) return;
    take(count < kEnd ? packed.substr(at, count + 1) : std::string(257 - count, packed[at]));
    at += count < kEnd ? count + 1 : 1;
  }
}

// libtiff has LZW only for whole images. `early` is 1 if codes widen a code before they must.
void UnpackLzw(std::string_view packed, size_t early, Taker take) {
  constexpr size_t kClear = 256;
  constexpr size_t kEnd = 257;
  constexpr size_t kMostCodes = 4096;
  // From the first code after those two.
  std::vector<std::string> phrases;
  std::string previous;
  uint32_t bits = 0;
  int held = 0;
  for (const char byte : packed) {
    bits = bits << 8 | static_cast<uint8_t>(byte);
    const size_t next = kEnd + 1 + phrases.size();
    const int width = std::bit_width(std::min(next + early, kMostCodes - 1));
    held += 8;
    if (held < width) continue;
    held -= width;
    const size_t code = bits >> held & ((1U << width) - 1);
    if (code == kEnd) return;
    if (code == kClear) {
      phrases.clear();
      previous.clear();
      continue;
    }
    if (code > next || (code == next && previous.empty())) RefuseStream();
    std::string phrase = code < kClear ? std::string(1, static_cast<char>(code))
                         : code < next ? phrases[code - kEnd - 1]
                                       : previous + previous[0];
    if (!previous.empty() && next < kMostCodes) phrases.push_back(previous + phrase[0]);
    take(previous = std::move(phrase));
  }
}

// By one of PNG's five methods.
int Predicted(int method, int left, int above, int corner) {
  const auto miss = [&](int guess) { return std::abs(left + above - corner - guess); };
  const std::array guesses = {0, left, above, (left + above) / 2,
                              std::ranges::min({left, above, corner}, {}, miss)};
  if (method >= std::ssize(guesses)) RefuseStream();
  return guesses[method];
}

}  // namespace

PdfFilter PdfFilter::Of(const PdfValue& name, PdfValue settings) {
  constexpr std::array<std::array<const char*, 2>, 7> kShortNames = {{{"/Fl", "/FlateDecode"},
                                                                      {"/LZW", "/LZWDecode"},
                                                                      {"/A85", "/ASCII85Decode"},
                                                                      {"/AHx", "/ASCIIHexDecode"},
                                                                      {"/RL", "/RunLengthDecode"},
                                                                      {"/CCF", "/CCITTFaxDecode"},
                                                                      {"/DCT", "/DCTDecode"}}};
  PdfFilter filter{Unescaped(name.text), std::move(settings)};
  for (const auto& [brief, full] : kShortNames) {
    if (filter.name == brief) filter.name = full;
  }
  return filter;
}

bool PdfFilter::is_packing() const {
  return name == "/FlateDecode" || name == "/LZWDecode" || name == "/ASCII85Decode" ||
         name == "/ASCIIHexDecode" || name == "/RunLengthDecode" || name == "/Crypt";
}

void PdfFilter::Unpack(std::string_view packed, Taker take) const {
  if (name == "/FlateDecode") {
    // An empty stream may be left with the end of its line.
    if (packed.size() > 2 && !Inflate(packed, take)) RefuseStream();
  } else if (name == "/LZWDecode") {
    UnpackLzw(packed, settings["/EarlyChange"].is("0") ? 0 : 1, take);
  } else if (name == "/ASCII85Decode") {
    take(FromAscii85(packed));
  } else if (name == "/ASCIIHexDecode") {
    take(BytesOfHex(packed.substr(0, packed.find('>'))));
  } else if (name == "/RunLengthDecode") {
    UnpackRuns(packed, take);
  } else {
    take(packed);
  }
}

std::string PdfFilter::WithoutPrediction(std::string unpacked) const {
  const int64_t predictor = settings["/Predictor"].number();
  if (predictor <= 1) return unpacked;
  const auto setting = [&](const char* key, int64_t usual, int64_t most) -> size_t {
    return settings[key].is_null() ? usual : std::clamp<int64_t>(settings[key].number(), 1, most);
  };
  const size_t sample_bits = setting("/BitsPerComponent", 8, 16);
  const size_t pixel_bits = sample_bits * setting("/Colors", 1, 1 << 16);
  const size_t step = (pixel_bits + 7) / 8;
  const size_t width = (pixel_bits * setting("/Columns", 1, 1 << 30) + 7) / 8;
  // TIFF's one method is PNG's first. With PNG's, each row starts with its own.
  const bool is_tiff = predictor == 2;
  if (is_tiff && sample_bits != 8)
    Fail(ErrorCode::kUnimplemented, "a stream of the PDF is packed in a rare way");
  std::string bytes;
  for (std::string_view rest = unpacked; !rest.empty();) {
    const int method = is_tiff ? 1 : static_cast<uint8_t>(rest[0]);
    const std::string_view row = rest.substr(is_tiff ? 0 : 1, width);
    rest.remove_prefix(row.size() + (is_tiff ? 0 : 1));
    for (size_t x = 0; x < row.size(); ++x) {
      const auto back = [&](size_t count, bool is_in_row) {
        return is_in_row && count <= bytes.size()
                   ? static_cast<uint8_t>(bytes[bytes.size() - count])
                   : 0;
      };
      bytes +=
          static_cast<char>(row[x] + Predicted(method, back(step, x >= step), back(width, true),
                                               back(width + step, x >= step)));
    }
  }
  return bytes;
}

}  // namespace skiff::document
