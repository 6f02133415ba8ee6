#include "core/document/find_lines.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/ocr/initials.h"
#include "core/ocr/marks.h"

namespace skiff::document {
namespace {

// A recogniser need not count a row of dots, or tell dashes apart.
std::u32string WithoutPunctuation(std::string_view text) {
  std::u32string kept = CodePointsOf(text);
  std::erase_if(kept, [](char32_t one) {
    const ocr::LetterCounts counts = ocr::CountLetters(ocr::Utf8Of({&one, 1}));
    return counts.letters() + counts.digits == 0;
  });
  return kept;
}

// The edit distance over the greater length.
double ShareThatDiffers(std::string_view first, std::string_view second) {
  const std::u32string a = WithoutPunctuation(first);
  const std::u32string b = WithoutPunctuation(second);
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

// Whether it is surely not the recogniser's nearest guess at a script that it lacks.
bool IsSurelyLatin(const Line& read) {
  // Greek and Cyrillic have look-alikes of the other letters.
  const auto has = [&](char letter) { return absl::StrContains(read.text, letter); };
  return read.confidence >= 0.97 &&
         std::ranges::count_if(std::string_view("dfghijlmqrstvwzDFGJLQRSUVW"), has) >= 3;
}

// A font may map its glyphs to the wrong letters, and an earlier OCR may have read nonsense. So a
// few lines from all over the page are read.
bool SaysWhatIsShown(const ocr::Page& page, const ocr::PageReader& reader,
                     const CallLimits& limits) {
  constexpr size_t kProbes = 3;
  constexpr int kFewestCharacters = 6;
  constexpr int kMostCharacters = 200;
  std::vector<const Line*> lines;
  for (const Line& line : page.lines) {
    const auto letters = static_cast<int>(WithoutPunctuation(line.text).size());
    if (letters >= kFewestCharacters && 2 * letters > line.characters &&
        line.characters <= kMostCharacters)
      lines.push_back(&line);
  }
  std::vector<const Line*> probes;
  std::vector<Box> inks;
  for (size_t i = 0, count = std::min(kProbes, lines.size()); i < count; ++i) {
    const Line* line = lines[(2 * i + 1) * lines.size() / (2 * count)];
    probes.push_back(line);
    inks.push_back(line->ink);
  }
  int lead = 0;
  for (size_t i = 0; const Line& read : reader.ReadInks(page.picture, inks, limits)) {
    const std::string& claimed = probes[i++]->text;
    if (ShareThatDiffers(read.text, claimed) <= 0.2) {
      ++lead;
    } else if (reader.CanSpell(claimed) ? read.confidence >= 0.9 : IsSurelyLatin(read)) {
      --lead;
    }
  }
  return lead >= 0;
}

// Whether two lines are in about one place, and of about one size and direction.
bool Coincide(const Box& a, const Box& b, double heights_apart) {
  const auto [x, y] = a.Locate(b.middle);
  const auto [smaller, larger] = std::minmax(a.height, b.height);
  return Dot(a.along, b.along) > 0.97 && larger < 2.5 * smaller &&
         std::abs(y) < heights_apart * larger && std::abs(x) < std::max(a.length, b.length) / 2;
}

GridIndex IndexOf(const ocr::Page& page) {
  GridIndex index(page.picture.bounds());
  for (int i = 0; i < std::ssize(page.lines); ++i) index.Add(i, page.lines[i].outline.bounds());
  return index;
}

// Drops what is covered, clipped, or of the colour of its ground. Text that is invisible over other
// ink, as an earlier OCR leaves it, stays.
void DropUnseenLines(ocr::Page& page, const Picture& ground) {
  constexpr int kFaintest = 6;
  constexpr int kLeastContrast = 32;
  const auto is_unseen = [&](const Line& line) {
    const Rect rect = line.ink.bounds() & ground.bounds();
    int least = 255;
    int most = 0;
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        for (const int c : {0, 2}) {
          if (std::abs(page.picture.Level(x, y, c) - ground.Level(x, y, c)) >= kFaintest)
            return false;
        }
        least = std::min<int>(least, ground.Level(x, y, 1));
        most = std::max<int>(most, ground.Level(x, y, 1));
      }
    }
    return most - least < kLeastContrast;
  };
  // A correction is drawn over what it corrects, and false bold over itself.
  const GridIndex index = IndexOf(page);
  for (int i = 0; i < std::ssize(page.lines); ++i) {
    const Box& own = page.lines[i].ink;
    const auto replaces = [&](int other) {
      const Box& ink = page.lines[other].ink;
      return other > i && Coincide(own, ink, 0.3) &&
             std::abs(own.Locate(ink.middle).x) + std::abs(own.length - ink.length) <
                 0.3 * own.length;
    };
    if (is_unseen(page.lines[i]) || std::ranges::any_of(index.Near(PixelAt(own.middle)), replaces))
      page.lines[i].text.clear();
  }
  std::erase_if(page.lines, [](const Line& line) { return line.text.empty(); });
}

// Reads a scan under a stamp, the text in a figure, and letters that stand for no text.
void AddUncoveredLines(ocr::Page& page, const Picture& ground, const ocr::PageReader& reader,
                       const CallLimits& limits) {
  const GridIndex own = IndexOf(page);
  const auto is_new_letter = [&](Rect mark) {
    constexpr int kSmallest = 8;
    const auto explains = [&](int i) {
      return page.lines[i].outline.Holds(mark.middle()) &&
             4 * ocr::LetterSize(mark) > page.lines[i].ink.height;
    };
    return std::min(mark.width(), mark.height()) >= kSmallest &&
           std::ranges::none_of(own.Near(mark), explains) && ocr::IsPrinted(ground, mark);
  };
  if (std::ranges::none_of(ocr::FindMarks(ground, limits), is_new_letter)) return;

  ocr::Page found = reader.Read(ground, limits);
  int lead = 0;
  for (const Line& line : page.lines) lead += line.characters;
  for (Line& line : found.lines) {
    line = Turned(std::move(line), found.picture.bounds(), (4 - found.quarters) % 4);
    // The empty grid of a table may be read as one large character.
    const auto covers = [&](int i) {
      const Box& ink = page.lines[i].ink;
      return Coincide(ink, line.ink, 0.8) ||
             (line.ink.height > ink.height && line.ink.Holds(ink.middle));
    };
    if (std::ranges::any_of(own.Near(line.outline.bounds()), covers)) continue;
    lead -= line.characters;
    page.lines.push_back(std::move(line));
  }
  // On a typed page, bars and frames read as dashes, or as Chinese characters of their shape.
  const auto is_drawing = [](const Line& line) {
    return !line.is_given && WithoutPunctuation(line.text).size() < 2 &&
           std::ranges::none_of(line.text, absl::ascii_isalnum);
  };
  if (lead >= 0) std::erase_if(page.lines, is_drawing);
  // The page's own lines show how tall its text is, which the few that were read could not.
  page.DropPictures();
  if (lead >= 0 || found.quarters == 0) return;
  for (Line& line : page.lines) line = Turned(std::move(line), ground.bounds(), found.quarters);
  page.picture = ocr::Turned(page.picture, found.quarters);
  page.quarters = (page.quarters + found.quarters) % 4;
}

}  // namespace

ocr::Page FindLines(SourcePage page, const ocr::PageReader& reader, const CallLimits& limits) {
  if (page.own_lines.empty()) return reader.Read(page.picture, limits);
  const int quarters = QuartersOf(page.own_lines);
  ocr::Page own{ocr::Turned(page.picture, quarters), quarters, std::move(page.own_lines)};
  for (Line& line : own.lines) line = Turned(std::move(line), page.picture.bounds(), quarters);
  const Picture ground = ocr::Turned(*page.ground, quarters);
  DropUnseenLines(own, ground);
  if (!SaysWhatIsShown(own, reader, limits)) return reader.Read(page.picture, limits);
  AddUncoveredLines(own, ground, reader, limits);
  JoinGivenInitials(own.lines, own.picture.bounds());
  return own;
}

}  // namespace skiff::document
