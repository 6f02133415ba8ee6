#include "core/document/find_lines.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <numeric>

#include "core/ocr/marks.h"

namespace skiff::document {
namespace {

// The edit distance over the greater length, without spaces.
double ShareThatDiffers(std::string_view first, std::string_view second) {
  std::u32string a = CodePointsOf(first);
  std::u32string b = CodePointsOf(second);
  std::erase(a, ' ');
  std::erase(b, ' ');
  std::vector<int> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char32_t character : a) {
    int diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int cost =
          std::min({diagonal + (character != b[j] ? 1 : 0), costs[j] + 1, costs[j + 1] + 1});
      diagonal = std::exchange(costs[j + 1], cost);
    }
  }
  return costs.back() / std::max<double>({1, 1.0 * a.size(), 1.0 * b.size()});
}

int QuartersOf(const std::vector<Line>& lines) {
  std::array<int, 4> characters = {};
  for (const Line& line : lines) {
    const double angle = std::atan2(line.ink.along.y, line.ink.along.x);
    characters[(std::lround(angle / (std::numbers::pi / 2)) + 4) % 4] += line.characters;
  }
  return static_cast<int>(std::ranges::max_element(characters) - characters.begin());
}

// A font may map its glyphs to the wrong letters, and an earlier OCR may have read nonsense. So a
// few lines from all over the page are read, of those that the recogniser could spell.
bool SaysWhatIsShown(const ocr::Page& page, const ocr::PageReader& reader,
                     const CallLimits& limits) {
  constexpr size_t kProbes = 3;
  constexpr int kFewestCharacters = 6;
  constexpr int kMostCharacters = 200;
  std::vector<const Line*> lines;
  for (const Line& line : page.lines) {
    if (line.characters >= kFewestCharacters && line.characters <= kMostCharacters)
      lines.push_back(&line);
  }
  std::vector<const Line*> probes;
  std::vector<Box> inks;
  for (size_t i = 0, count = std::min(kProbes, lines.size()); i < count; ++i) {
    const Line* line = lines[(2 * i + 1) * lines.size() / (2 * count)];
    if (!reader.CanSpell(line->text)) continue;
    probes.push_back(line);
    inks.push_back(line->ink);
  }
  int lead = 0;
  for (size_t i = 0; const Line& read : reader.ReadInks(page.picture, inks, limits)) {
    const bool differs = ShareThatDiffers(read.text, probes[i++]->text) > 0.2;
    if (!differs) ++lead;
    if (differs && read.confidence >= 0.9) --lead;
  }
  return lead >= 0;
}

// A copy in which each line has the colour of the ground beside it.
Picture WithoutLines(const ocr::Page& page) {
  const int channels = page.picture.channels();
  const Picture copy(page.picture.width(), page.picture.height(), channels);
  for (int y = 0; y < copy.height(); ++y) {
    uint8_t* to = copy.mutable_row(y);
    const uint8_t* row = page.picture.Row(y, 0, copy.width(), to);
    if (row != to) std::copy_n(row, copy.width() * channels, to);
  }
  for (const Line& line : page.lines) {
    const Rect rect = line.outline.bounds() & copy.bounds();
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        if (!line.outline.Holds({x + 0.5, y + 0.5})) continue;
        for (int c = 0; c < channels; ++c)
          copy.mutable_row(y)[x * channels + c] =
              page.picture.Level(std::max(rect.left - 1, 0), y, c);
      }
    }
  }
  return copy;
}

// Reads a scan under a stamp, the text in a figure, and what was written into a form.
void AddUncoveredLines(ocr::Page& page, const ocr::PageReader& reader, const CallLimits& limits) {
  const Picture rest = WithoutLines(page);
  const auto is_letter = [&](Rect mark) {
    constexpr int kSmallest = 8;
    return std::min(mark.width(), mark.height()) >= kSmallest && ocr::IsPrinted(rest, mark);
  };
  if (std::ranges::none_of(ocr::FindMarks(rest, limits), is_letter)) return;
  GridIndex own(rest.bounds());
  for (int i = 0; i < std::ssize(page.lines); ++i) own.Add(i, page.lines[i].outline.bounds());

  ocr::Page found = reader.Read(rest, limits);
  int lead = 0;
  for (const Line& line : page.lines) lead += line.characters;
  for (Line& line : found.lines) {
    line = Turned(std::move(line), found.picture.bounds(), (4 - found.quarters) % 4);
    const auto covers = [&](int i) {
      return page.lines[i].outline.Holds(line.ink.middle) ||
             line.ink.Holds(page.lines[i].ink.middle);
    };
    if (std::ranges::any_of(own.Near(line.ink.bounds()), covers)) continue;
    lead -= line.characters;
    page.lines.push_back(std::move(line));
  }
  page.DropPictures();
  if (lead >= 0 || found.quarters == 0) return;
  for (Line& line : page.lines) line = Turned(std::move(line), rest.bounds(), found.quarters);
  page.picture = ocr::Turned(page.picture, found.quarters);
  page.quarters = (page.quarters + found.quarters) % 4;
}

}  // namespace

ocr::Page FindLines(SourcePage page, const ocr::PageReader& reader, const CallLimits& limits) {
  if (page.own_lines.empty()) return reader.Read(page.picture, limits);
  const int quarters = QuartersOf(page.own_lines);
  ocr::Page own{ocr::Turned(page.picture, quarters), quarters, std::move(page.own_lines)};
  for (Line& line : own.lines) line = Turned(std::move(line), page.picture.bounds(), quarters);
  if (!SaysWhatIsShown(own, reader, limits)) return reader.Read(page.picture, limits);
  AddUncoveredLines(own, reader, limits);
  return own;
}

}  // namespace skiff::document
