#include "initials.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "absl/strings/ascii.h"
#include "raised_initials.h"
#include "script.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

Vec StartOf(const Box& box) { return box.At(-box.length / 2, 0); }

// Beside the Q of an interview, a line has its own capital.
bool LacksItsStart(const Line& line) {
  if (line.words.empty()) return false;
  const std::string& word = line.words[0].text;
  return absl::ascii_islower(word[0]) || (word.size() > 1 && absl::ascii_isupper(word[0]) &&
                                          std::ranges::none_of(word, absl::ascii_islower));
}

bool IsLetter(const Line& line) {
  return line.characters == 1 && !line.restricted && CountLetters(line.text).left_to_right == 1 &&
         !IsWrittenWithoutSpaces(CodePointsOf(line.text)[0]);
}

// The bounds of what may be an initial, and the lines beside it, from the top.
struct Opening {
  bool is_raised() const { return lines.size() == 1; }

  Rect initial;
  std::vector<Line*> lines = {};
};

bool MayOpen(const Line& line, Rect initial) {
  constexpr int kFewestCharacters = 8;
  const Box& ink = line.ink;
  return line.characters >= kFewestCharacters && ink.along.x >= 0.9 &&
         initial.height() >= 1.25 * ink.height && initial.height() <= 10 * ink.height;
}

// The lines must go on below it, at the same pace. They do not below an icon, or the letter of an
// index.
std::optional<Opening> DroppedOpeningAt(Rect bounds, std::vector<Line>& lines,
                                        const GridIndex& starts) {
  Opening opening{bounds};
  double below = std::numeric_limits<double>::infinity();
  for (const int i : starts.Near(bounds.Grown(bounds.height()))) {
    const Box& ink = lines[i].ink;
    const auto [x, y] = StartOf(ink);
    if (!MayOpen(lines[i], bounds) || y < bounds.top || x < bounds.left - ink.height ||
        x > bounds.right + ink.height)
      continue;
    if (y <= bounds.bottom) {
      // A label within a ring ends there too.
      if (x + ink.length > bounds.right + 3 * ink.height) opening.lines.push_back(&lines[i]);
    } else if (x < bounds.middle().x) {
      below = std::min(below, y);
    }
  }
  if (opening.lines.size() < 2) return std::nullopt;
  const auto level_of = [](const Line* line) { return StartOf(line->ink).y; };
  std::ranges::sort(opening.lines, {}, level_of);
  const double last = level_of(opening.lines.back());
  const double pitch =
      (last - level_of(opening.lines[0])) / static_cast<double>(opening.lines.size() - 1);
  return below < last + 1.5 * pitch ? std::optional(opening) : std::nullopt;
}

// One that is raised stands on its first line, and the second starts under it.
std::optional<Opening> RaisedOpeningAt(Rect bounds, std::vector<Line>& lines,
                                       const GridIndex& starts) {
  Opening opening{bounds};
  bool goes_on = false;
  for (const int i : starts.Near(bounds.Grown(2 * bounds.height()))) {
    if (!MayOpen(lines[i], bounds)) continue;
    const Box& ink = lines[i].ink;
    const auto [x, y] = StartOf(ink);
    const double drop = (bounds.bottom - y) / ink.height;
    if (drop > 0 && drop < 0.6 && bounds.top < y - 0.8 * ink.height &&
        x > bounds.left - ink.height && x < bounds.right + 1.5 * ink.height)
      opening.lines.push_back(&lines[i]);
    goes_on |= drop < -0.5 && drop > -2.5 && x < bounds.right + 3 * ink.height &&
               x + ink.length > bounds.right;
  }
  return opening.lines.size() == 1 && goes_on ? std::optional(opening) : std::nullopt;
}

std::optional<Opening> OpeningAt(Rect bounds, std::vector<Line>& lines, const GridIndex& starts) {
  constexpr int kLeastHeight = 16;
  if (bounds.height() < kLeastHeight || bounds.width() > 2 * bounds.height()) return std::nullopt;
  const std::optional<Opening> dropped = DroppedOpeningAt(bounds, lines, starts);
  return dropped ? dropped : RaisedOpeningAt(bounds, lines, starts);
}

// A line's box may take in a slice of the initial, which reads as anything.
Line WithoutInitial(const Line& line, const Opening& opening, LineReader& reader) {
  const Box& ink = line.ink;
  const Rect initial = opening.initial;
  // Beside a dropped A, the first line is drawn in.
  if (StartOf(ink).x > (opening.is_raised() ? initial.right : initial.middle().x)) return line;
  const double start = ink.Locate({1.0 * initial.right, StartOf(ink).y}).x + ink.length / 2;
  // The reader adds a margin.
  const Box rest = ink.Part(std::min(start + 0.3 * ink.height, ink.length / 2), ink.length);
  return reader.Settled([&] { return reader.ReadInk(rest, /*is_long_shot=*/false); });
}

// The detector may have found the initial too, with or without what follows.
std::vector<Line*> OtherReadingsOf(const Opening& opening, std::vector<Line>& lines,
                                   const GridIndex& starts) {
  const Box ink = Box::Of(opening.initial);
  std::vector<Line*> readings;
  for (const int i : starts.Near(opening.initial.Grown(opening.initial.height()))) {
    const Box& other = lines[i].ink;
    if (std::ranges::count(opening.lines, &lines[i]) > 0) continue;
    if ((lines[i].characters <= 2 && ink.Holds(other.middle)) ||
        (other.height > 1.25 * opening.lines[0]->ink.height && other.length < 4 * other.height &&
         other.Holds(ink.middle)))
      readings.push_back(&lines[i]);
  }
  return readings;
}

GridIndex IndexByStart(const std::vector<Line>& lines, Rect whole) {
  GridIndex index(whole);
  for (int i = 0; i < std::ssize(lines); ++i) index.Add(i, PixelAt(StartOf(lines[i].ink)));
  return index;
}

// Lengthens the box backwards, as far as that point.
void StartAt(Vec start, Box& box) {
  box = box.Part(std::min(box.Locate(start).x + box.length / 2, 0.0), box.length);
}

// Whether English has the letter as a word before these two. "A long day", but "Along the coast".
bool StandsAloneBefore(std::string_view letter, const Line& first, const std::vector<Line>& lines) {
  constexpr std::string_view kAfterA =
      " few new good great long large small little big short brief recent number lot man woman"
      " young year month week day decade century friend group series simple single common major"
      " key very couple second third similar study child person typical growing quick word ";
  constexpr std::string_view kAfterI =
      " am was have had do did can could will would shall should must know knew think thought"
      " remember first never once still always often met saw went came grew want like love used ";
  constexpr std::string_view kEndsOfPrepositions = " long round cross mid bout ";
  constexpr std::string_view kAfterPrepositions =
      " the a an this that these those his her its our their with ";
  const std::string& next = first.words[0].text;
  const bool is_elsewhere = std::ranges::any_of(lines, [&](const Line& line) {
    return &line != &first && std::ranges::count(line.words, next, &Word::text) > 0;
  });
  if (letter == "I") return is_elsewhere || IsListed(next, kAfterI);
  const bool makes_preposition = IsListed(next, kEndsOfPrepositions) && first.words.size() > 1 &&
                                 IsListed(first.words[1].text, kAfterPrepositions);
  return letter == "A" && !makes_preposition && (is_elsewhere || IsListed(next, kAfterA));
}

// Such a letter usually leaves a space on the first line.
bool IsWord(const Line& letter, const Opening& opening, const std::vector<Line>& lines) {
  const std::string text = absl::AsciiStrToUpper(letter.text);
  const Line& first = *opening.lines[0];
  const bool is_unlikely =
      IsLetter(letter) && LacksItsStart(first) && text.find_first_of("AEIOY") != 0;
  const Box& ink = first.ink;
  bool has_space = false;
  if (opening.is_raised()) {
    // A large letter has a large bearing.
    const double bearing = is_unlikely ? 0.1 * opening.initial.height() : 0;
    has_space = StartOf(first.words[0].box).x - opening.initial.right > 0.28 * ink.height + bearing;
  } else if (!is_unlikely) {
    has_space = ink.Locate(StartOf(opening.lines[1]->ink)).x + ink.length / 2 < -0.18 * ink.height;
  }
  return has_space || StandsAloneBefore(text, first, lines);
}

void Join(const Line& letter, const Opening& opening, const std::vector<Line>& lines) {
  Line& first = *opening.lines[0];
  // Many a large letter looks just like its small one.
  const std::string text = absl::AsciiStrToUpper(letter.text);
  const Rect bounds = opening.initial;
  const Vec start{1.0 * bounds.left, StartOf(first.ink).y};
  const bool is_word = IsWord(letter, opening, lines);
  std::vector<Word> words = std::move(first.words);
  if (is_word) {
    Box box = first.ink.Part(0, bounds.width());
    box.middle = {bounds.middle().x, start.y};
    words.insert(words.begin(), {text, letter.confidence, box});
  } else {
    words[0].text.insert(0, text);
    StartAt(start, words[0].box);
  }
  static_cast<Transcript&>(first) = Transcript::Of(std::move(words));
  StartAt(start, first.ink);
  StartAt(start, first.outline);
}

}  // namespace

void JoinGivenInitials(std::vector<Line>& lines, Rect whole) {
  const GridIndex starts = IndexByStart(lines, whole);
  for (Line& letter : lines) {
    if (!letter.is_given || !IsLetter(letter)) continue;
    const std::optional<Opening> opening = OpeningAt(letter.ink.bounds(), lines, starts);
    if (!opening || !LacksItsStart(*opening->lines[0])) continue;
    Join(letter, *opening, lines);
    letter.text.clear();
  }
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
}

void AddInitials(std::span<const Rect> marks, Rect whole, LineReader& reader,
                 std::vector<Line>& lines) {
  constexpr double kConvincing = 0.8;
  const GridIndex starts = IndexByStart(lines, whole);
  const GridIndex mark_index = IndexByMiddle(marks, whole);
  for (const Rect mark : marks) {
    reader.limits().CheckTime();
    const std::optional<Opening> opening = OpeningAt(mark.Grown(-1), lines, starts);
    if (!opening) continue;
    if (opening->is_raised() && LargeWordOf(mark, marks, mark_index).width() > mark.width())
      continue;
    const Box ink = Box::Of(opening->initial);
    // The reader's margin would take in the next letters.
    const Box alone = ink.Part(0, ink.length - 0.25 * ink.height);
    const Line letter =
        reader.Settled([&] { return reader.ReadInk(alone, /*is_long_shot=*/false); });
    if (letter.characters != 1 || letter.restricted || letter.confidence < kConvincing) continue;
    const std::vector<Line*> readings = OtherReadingsOf(*opening, lines, starts);
    // A large figure or sign is no icon if the detector found it, and by itself.
    const bool is_text = opening->is_raised() && readings.size() == 1 &&
                         readings[0]->text.starts_with(letter.text) &&
                         StartOf(readings[0]->ink).x > mark.left - ink.height / 4;
    const Box& first = opening->lines[0]->ink;
    const bool is_apart =
        opening->is_raised() && StartOf(first).x > mark.right + 0.6 * first.height;
    if (!is_text && (is_apart || !IsLetter(letter))) continue;
    std::vector<Line> own;
    for (const Line* line : opening->lines) own.push_back(WithoutInitial(*line, *opening, reader));
    if (own[0].words.empty() || (!LacksItsStart(own[0]) && !is_text)) continue;
    for (size_t i = 0; i < own.size(); ++i) *opening->lines[i] = std::move(own[i]);
    Join(letter, *opening, lines);
    for (Line* other : readings) other->text.clear();
  }
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
}

}  // namespace skiff::ocr
