#include "lost_quotes.h"

#include <algorithm>
#include <array>

#include "script.h"
#include "ticks.h"

namespace skiff::ocr {
namespace {

// Of which kinds more curly quotes end words than start them.
struct Lacks {
  bool single_quotes;
  bool double_quotes;
};

size_t CurlyTickCountOf(char32_t character) {
  return character == '"' || character == '\'' ? 0 : TickCountOf(character);
}

Lacks LacksOf(const Page& page) {
  // By the number of ticks.
  std::array<int64_t, 3> unopened = {};
  for (const Line& line : page.lines) {
    for (const Word& word : line.words) {
      const std::u32string text = CodePointsOf(word.text);
      const size_t first = text.find_first_not_of(U"([");
      const size_t last = text.find_last_not_of(U".,;:!?)]");
      if (first >= last || last == std::u32string::npos) continue;
      --unopened[CurlyTickCountOf(text[first])];
      const bool is_possessive = text.ends_with(U"s’");
      if (!is_possessive) ++unopened[CurlyTickCountOf(text[last])];
    }
  }
  return {unopened[1] > 0, unopened[2] > 0};
}

// Whether that many ticks start the word, and are no specks. `line` may be upside down.
bool StartsWithTicks(const Word& word, const Box& line, size_t count, const Picture& picture) {
  constexpr double kLeastBend = 0.1;
  const double pitch = line.height / 6;
  const std::vector<Tick> ticks =
      TicksOf(picture, line, word.box.Part(0, static_cast<double>(count) * pitch));
  const auto is_first = [&](const Tick& tick) {
    const double offset = word.box.Locate(tick.middle).x + word.box.length / 2;
    return offset > 0 && offset < 0.7 * pitch;
  };
  return ticks.size() == count && std::ranges::any_of(ticks, is_first) &&
         std::ranges::any_of(ticks,
                             [](const Tick& tick) { return std::abs(tick.bend) > kLeastBend; });
}

std::string WithLostQuote(const Word& word, const Box& line, Lacks lacks, const Picture& picture) {
  // A „ may have been read as commas.
  const size_t commas = std::min(word.text.find_first_not_of(','), word.text.size());
  const std::string rest = word.text.substr(commas);
  const std::u32string start = CodePointsOf(rest).substr(0, 2);
  if (CountLetters(Utf8Of(start.substr(0, 1))).letters() == 0) return word.text;
  if (lacks.double_quotes && StartsWithTicks(word, line.Turned(2), 2, picture)) return "„" + rest;
  // The apostrophe of l’été would pass for one.
  if (TickCountOf(start.back()) > 0) return word.text;
  if (lacks.double_quotes && StartsWithTicks(word, line, 2, picture)) return "“" + word.text;
  if (lacks.single_quotes && StartsWithTicks(word, line, 1, picture)) return "‘" + word.text;
  return word.text;
}

}  // namespace

void AddLostQuotes(Page& page, const CallLimits& limits) {
  // Every word is looked at, so only on a page that closes more quotations than it opens.
  const Lacks lacks = LacksOf(page);
  if (!lacks.single_quotes && !lacks.double_quotes) return;
  for (Line& line : page.lines) {
    limits.CheckTime();
    if (!HasWesternQuotes(line.text)) continue;
    for (Word& word : line.words)
      word.text = WithLostQuote(word, WithMargin(line.ink), lacks, page.picture);
    line.text = Transcript::Of(line.words).text;
  }
}

}  // namespace skiff::ocr
