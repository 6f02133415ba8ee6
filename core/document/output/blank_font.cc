#include "core/document/output/blank_font.h"

#include <bit>

#include "absl/strings/str_format.h"

namespace skiff::document {
namespace {

constexpr int kEm = 1000;
constexpr int kBottom = static_cast<int>(-BlankFont::kDescent * kEm);
constexpr int kTop = kBottom + kEm;
constexpr int kLastCode = 0xFFFF;
// Glyph N is N steps wide.
constexpr int kWidthStep = 50;
constexpr int kLastGlyph = 60;

// Big-endian numbers of two bytes, as all of a TrueType file can be written.
std::string Shorts(std::initializer_list<int> numbers) {
  std::string bytes;
  for (const int number : numbers)
    bytes += {static_cast<char>(number >> 8), static_cast<char>(number)};
  return bytes;
}

std::string Long(uint32_t number) {
  return Shorts({static_cast<int>(number >> 16), static_cast<int>(number & 0xFFFF)});
}

uint32_t ChecksumOf(std::string_view bytes) {
  uint32_t sum = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    sum += uint32_t{static_cast<uint8_t>(bytes[i])} << (24 - i % 4 * 8);
  return sum;
}

// A glyph has two contours of no area, at opposite corners of its box, so readers that measure
// glyphs find all of it.
std::string TrueTypeFile() {
  constexpr int kOnCurveTwice = 0x0101;
  constexpr int kWidest = kLastGlyph * kWidthStep;
  std::string glyphs;
  std::string metrics;
  std::string offsets = Shorts({0});
  for (int width = 0; width <= kWidest; width += kWidthStep) {
    glyphs += Shorts({2, 0, kBottom, width, kTop, /*ends of contours*/ 1, 3, /*no hints*/ 0,
                      kOnCurveTwice, kOnCurveTwice,
                      /*steps of x*/ 0, 0, width, 0, /*steps of y*/ kBottom, 0, kEm, 0});
    metrics += Shorts({width, 0});
    offsets += Shorts({static_cast<int>(glyphs.size() / 2)});
  }
  const std::map<std::string_view, std::string> tables = {
      {"glyf", glyphs},
      {"head", Shorts({1,
                       0,
                       1,
                       0,
                       /*adjustment*/ 0,
                       0,
                       0x5F0F,
                       0x3CF5,
                       3,
                       kEm,
                       /*dates*/ 0,
                       0,
                       0,
                       0,
                       0,
                       0,
                       0,
                       0,
                       /*box*/ 0,
                       kBottom,
                       kWidest,
                       kTop,
                       0,
                       1,
                       2,
                       /*short offsets*/ 0,
                       0})},
      {"hhea", Shorts({1, 0, kTop, kBottom, 0, kWidest, 0, 0, kWidest, 1, 0, 0, 0, 0, 0, 0, 0,
                       kLastGlyph + 1})},
      {"hmtx", metrics},
      {"loca", offsets},
      {"maxp", Shorts({1, 0, kLastGlyph + 1, /*points*/ 4, /*contours*/ 2, 0, 0, 1, 0, 0, 0, 0, 0,
                       0, 0, 0})},
  };
  constexpr int kEntryBytes = 16;
  const auto count = static_cast<int>(tables.size());
  const auto searched = static_cast<int>(std::bit_floor(tables.size()));
  std::string directory =
      Shorts({1, 0, count, searched * kEntryBytes, std::countr_zero(std::bit_floor(tables.size())),
              (count - searched) * kEntryBytes});
  const size_t start = directory.size() + tables.size() * kEntryBytes;
  std::string data;
  size_t adjustment = 0;
  for (const auto& [tag, bytes] : tables) {
    if (tag == "head") adjustment = start + data.size() + 8;
    absl::StrAppend(&directory, tag, Long(ChecksumOf(bytes)), Long(start + data.size()),
                    Long(bytes.size()));
    data += bytes;
    data.resize((data.size() + 3) / 4 * 4);
  }
  std::string file = directory + data;
  return file.replace(adjustment, 4, Long(0xB1B0AFBA - ChecksumOf(file)));
}

}  // namespace

int BlankFont::CodeOf(Letter& letter) {
  // The last codes are kept for new characters, and the very last for all that find no room.
  constexpr int64_t kPlenty = kLastCode / 2;
  if (std::ssize(codes_) >= kLastCode - 1 && !codes_.contains(letter)) {
    const auto known = codes_.lower_bound({letter.first, 0});
    if (known == codes_.end() || known->first.first != letter.first) letter.first = U'\uFFFD';
  }
  if (std::ssize(codes_) >= kPlenty && !codes_.contains(letter)) {
    const auto known = codes_.lower_bound({letter.first, 0});
    if (known != codes_.end() && known->first.first == letter.first) letter = known->first;
  }
  return codes_.try_emplace(letter, codes_.size() + 1).first->second;
}

std::string BlankFont::Encode(std::u32string_view text, double end, double& pen) {
  constexpr double kStep = 1.0 * kWidthStep / kEm;
  constexpr double kNarrowest = 3;
  std::string string = "<";
  for (size_t i = 0; i < text.size(); ++i) {
    const double steps = (end - pen) / kStep / static_cast<double>(text.size() - i);
    Letter letter(text[i],
                  static_cast<int>(std::clamp<double>(std::round(steps), kNarrowest, kLastGlyph)));
    absl::StrAppendFormat(&string, "%04X", CodeOf(letter));
    pen += letter.second * kStep;
  }
  string += '>';
  if (end - pen > kStep) string += PdfNumber(std::round((std::exchange(pen, end) - end) * kEm));
  return string;
}

std::string BlankFont::UnicodeMap() const {
  constexpr int64_t kLongestBlock = 100;
  std::string map =
      "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
      "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
      "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
      "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n";
  int64_t left = std::ssize(codes_);
  for (auto next = codes_.begin(); left > 0; left -= kLongestBlock) {
    absl::StrAppend(&map, std::min(left, kLongestBlock), " beginbfchar\n");
    for (int64_t i = 0; i < std::min(left, kLongestBlock); ++i, ++next) {
      const auto character = static_cast<int>(next->first.first);
      const std::string utf16 =
          character <= 0xFFFF ? absl::StrFormat("%04X", character)
                              : absl::StrFormat("%04X%04X", 0xD800 + ((character - 0x10000) >> 10),
                                                0xDC00 + (character & 0x3FF));
      absl::StrAppendFormat(&map, "<%04X> <%s>\n", next->second, utf16);
    }
    map += "endbfchar\n";
  }
  return map + "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n";
}

void BlankFont::Put(int object, PdfFile& file) const {
  const auto add = [&](std::string_view body) { return PdfReference(file.Add(body)); };
  const std::string program = TrueTypeFile();
  const std::string program_object =
      add(PdfFile::Stream(absl::StrCat("/Length1 ", program.size()), program));
  const std::string descriptor = add(
      absl::StrCat("<</Type/FontDescriptor/FontName/SkiffBlank/Flags 5/FontBBox[0 ", kBottom, " ",
                   kLastGlyph * kWidthStep, " ", kTop, "]/ItalicAngle 0/Ascent ", kTop, "/Descent ",
                   kBottom, "/CapHeight ", kTop, "/StemV 80/FontFile2 ", program_object, ">>"));
  std::vector<int> glyph_of(codes_.size() + 1);
  for (const auto& [letter, code] : codes_) glyph_of[code] = letter.second;
  std::string glyphs;
  std::string widths;
  for (const int glyph : glyph_of) {
    glyphs += Shorts({glyph});
    absl::StrAppend(&widths, glyph * kWidthStep, "\n");
  }
  const std::string descendant = add(absl::StrCat(
      "<</Type/Font/Subtype/CIDFontType2/BaseFont/SkiffBlank/CIDSystemInfo<</Registry(Adobe)/"
      "Ordering(Identity)"
      "/Supplement 0>>/FontDescriptor ",
      descriptor, "/W[0[", widths, "]]/CIDToGIDMap ", add(PdfFile::DeflatedStream(glyphs)), ">>"));
  file.Put(
      object,
      absl::StrCat(
          "<</Type/Font/Subtype/Type0/BaseFont/SkiffBlank/Encoding/Identity-H/DescendantFonts[",
          descendant, "]/ToUnicode ", add(PdfFile::DeflatedStream(UnicodeMap())), ">>"));
}

}  // namespace skiff::document
