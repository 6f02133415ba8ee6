#include "quotes.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "script.h"
#include "ticks.h"

namespace skiff::ocr {
namespace {

// As measured in 37 typefaces, clean and scanned. A straight quote is seldom bent by more than
// 0.15, and is heavier at the top, as a closing one is.
constexpr double kLikelyStraight = 0.085;
constexpr double kLikelyCurly = 0.19;
constexpr double kSurelyCurly = 0.3;
constexpr double kOpeningLift = -0.05;
constexpr double kClosingLift = 0.03;

// Straight, opening and closing.
constexpr std::u32string_view kSingleQuotes = U"'‘’";
constexpr std::u32string_view kDoubleQuotes = U"\"“”";

struct Quote {
  bool is_double() const { return TickCountOf(as_read) == 2; }
  // A recogniser may guess a curly apostrophe from the language, but not these.
  bool was_seen_curly() const { return IsAmong(as_read, U"‘“”"); }

  double Mean(double Tick::* measure) const {
    return ticks.empty() ? 0 : (ticks.front().*measure + ticks.back().*measure) / 2;
  }
  // Some typefaces open with the closing quote mirrored, and most with it turned.
  bool LooksOpening() const {
    const double bend = Mean(&Tick::bend);
    return bend < -kLikelyCurly || (Mean(&Tick::lift) < kOpeningLift && bend > kLikelyStraight);
  }
  bool LooksClosing() const { return Mean(&Tick::lift) > kClosingLift && !LooksOpening(); }

  size_t word;
  // Among the word's code points.
  size_t position;
  char32_t as_read;
  bool leads_word;
  // Empty if they cannot be made out.
  std::vector<Tick> ticks = {};
};

bool LeadsWord(size_t at, std::u32string_view word) {
  if (at + 1 == word.size() || IsAmong(word[at + 1], U",;:!?)]")) return false;
  return word.find_first_not_of(U"¿¡'‘\"“") >= at || IsAmong(word[at - 1], U"([{—–-/=") ||
         (IsAmong(word[at - 1], U",;:") &&
          CountLetters(Utf8Of(word.substr(at + 1, 1))).letters() > 0);
}

// Whether an apostrophe would stand for its first letters, as in ’tis and ’90s.
bool IsClipped(std::u32string_view rest) {
  const std::string word = Utf8Of(rest.substr(0, rest.find_first_of(U"'’\"”.,;:!?)")));
  const std::string_view year = absl::StripSuffix(word, "s");
  return (year.size() == 2 && std::ranges::all_of(year, absl::ascii_isdigit)) ||
         IsListed(word, " tis twas em n til bout cause ");
}

// As in f("x"), a = 'x', {"x": 1} and 5'10".
bool SeemsCode(std::string text) {
  std::ranges::replace(text, '\'', '"');
  std::ranges::replace_if(text, absl::ascii_isalpha, 'a');
  std::ranges::replace_if(text, absl::ascii_isdigit, '0');
  return std::ranges::any_of(
      std::array{"a(\"", "=\"", "= \"", "{\"", "[\"", "\":\"", "\": \"", "0,\"a", "0\"0"},
      [&](const char* sign) { return absl::StrContains(text, sign); });
}

std::vector<Quote> QuotesOf(const Line& line, const Picture& picture) {
  std::vector<Quote> quotes;
  for (size_t word = 0; word < line.words.size(); ++word) {
    const std::u32string text = CodePointsOf(line.words[word].text);
    size_t count = 0;
    for (const char32_t character : text) count += TickCountOf(character);
    if (count == 0) continue;
    const std::vector<Tick> ticks = TicksOf(picture, WithMargin(line.ink), line.words[word].box);
    auto next = ticks.begin();
    for (size_t at = 0; at < text.size(); ++at) {
      const size_t own = TickCountOf(text[at]);
      if (own == 0) continue;
      Quote& quote = quotes.emplace_back(Quote{word, at, text[at], LeadsWord(at, text)});
      while (ticks.size() == count && quote.ticks.size() < own) quote.ticks.push_back(*next++);
    }
  }
  return quotes;
}

std::vector<double> BendsOf(std::span<const Quote> quotes) {
  std::vector<double> bends;
  for (const Quote& quote : quotes) {
    for (const Tick& tick : quote.ticks) bends.push_back(std::abs(tick.bend));
  }
  return bends;
}

// A recogniser sees few of those that are curly, and an older one some that are not.
bool WereSeenCurly(std::span<const Quote> quotes) {
  const std::vector<double> bends = BendsOf(quotes);
  return 20 * std::ranges::count_if(quotes, &Quote::was_seen_curly) >= std::ssize(quotes) &&
         (bends.empty() || Quantile(bends, 0.5) > kLikelyStraight);
}

bool AreUsuallyCurly(std::span<const Quote> quotes) {
  if (WereSeenCurly(quotes)) return true;
  // In some typefaces the straight quotes lean, but then those that open and close are alike.
  int64_t leading = 0;
  int64_t opening = 0;
  int64_t closing = 0;
  for (const Quote& quote : quotes) {
    if (!quote.leads_word || quote.ticks.empty()) continue;
    ++leading;
    opening += quote.LooksOpening() ? 1 : 0;
    closing += quote.LooksClosing() ? 1 : 0;
  }
  if (2 * opening > leading) return true;
  const std::vector<double> bends = BendsOf(quotes);
  if (bends.empty() || 2 * closing > leading + 1) return false;
  const double doubt = (kSurelyCurly - kLikelyCurly) / static_cast<double>(bends.size());
  return Quantile(bends, 0.5) > kLikelyCurly + doubt;
}

// German closes with “, and has no quote that opens at the top.
bool CloseTurned(std::span<const Quote> quotes) {
  double lift = 0;
  int64_t unopened = 0;
  for (const Quote& quote : quotes) {
    if (!quote.is_double()) continue;
    unopened += quote.leads_word ? -2 : 1;
    if (!quote.leads_word) lift += quote.as_read == U'“' ? kOpeningLift : quote.Mean(&Tick::lift);
  }
  return unopened > 0 && lift < kOpeningLift / 2 * static_cast<double>(unopened);
}

// The quotes of one page.
struct QuoteStyle {
  static QuoteStyle Of(std::span<const Quote> quotes) {
    const std::vector<double> bends = BendsOf(quotes);
    return {.is_curly = AreUsuallyCurly(quotes),
            .usual_bend = bends.empty() ? 0 : Quantile(bends, 0.75),
            .closes_turned = CloseTurned(quotes)};
  }

  // Code and inches have their own kind among prose. One tick is too little to show that.
  bool AreCurly(std::span<const Quote> quotes, bool are_neighbours_curly) const {
    if (WereSeenCurly(quotes)) return true;
    const std::vector<double> bends = BendsOf(quotes);
    if (bends.size() < 2) return are_neighbours_curly;
    if (are_neighbours_curly) return Quantile(bends, 0.75) > usual_bend / 3;
    return std::ranges::min(bends) > std::max(kSurelyCurly, is_curly ? 0 : 2 * usual_bend);
  }

  char32_t Spell(const Quote& quote, std::u32string_view word, bool is_own_curly) const {
    const std::u32string_view kinds = quote.is_double() ? kDoubleQuotes : kSingleQuotes;
    if (!is_own_curly) return kinds[0];
    const bool is_clipped = quote.leads_word && IsClipped(word.substr(quote.position + 1));
    if (!quote.is_double() && (is_clipped || quote.as_read == U'’')) return kinds[2];
    if (quote.was_seen_curly()) return quote.as_read;
    return kinds[quote.leads_word || (closes_turned && quote.is_double()) ? 1 : 2];
  }

  void Apply(std::span<const Quote> quotes, Line& line) const {
    const bool is_line_curly = AreCurly(quotes, is_curly && !SeemsCode(line.text));
    for (auto first = quotes.begin(), end = first; first != quotes.end(); first = end) {
      end = std::ranges::upper_bound(first, quotes.end(), first->word, {}, &Quote::word);
      const std::span<const Quote> own(first, end);
      const bool is_word_curly = AreCurly(own, is_line_curly);
      std::string& word = line.words[first->word].text;
      std::u32string text = CodePointsOf(word);
      for (const Quote& quote : own) text[quote.position] = Spell(quote, text, is_word_curly);
      word = Utf8Of(text);
    }
    line.text = Transcript::Of(line.words).text;
  }

  bool is_curly;
  double usual_bend;
  bool closes_turned;
};

}  // namespace

void CurlQuotes(Page& page, const CallLimits& limits) {
  std::vector<Line*> lines;
  std::vector<Quote> quotes;
  std::vector<Quote> in_prose;
  std::vector<size_t> starts = {0};
  for (Line& line : page.lines) {
    limits.CheckTime();
    if (!HasWesternQuotes(line.text)) continue;
    lines.push_back(&line);
    std::ranges::move(QuotesOf(line, page.picture), std::back_inserter(quotes));
    if (!SeemsCode(line.text))
      std::ranges::copy(std::span(quotes).subspan(starts.back()), std::back_inserter(in_prose));
    starts.push_back(quotes.size());
  }
  if (quotes.empty()) return;
  const QuoteStyle style = QuoteStyle::Of(in_prose.empty() ? quotes : in_prose);
  for (size_t i = 0; i < lines.size(); ++i)
    style.Apply(std::span(quotes).first(starts[i + 1]).subspan(starts[i]), *lines[i]);
}

}  // namespace skiff::ocr
