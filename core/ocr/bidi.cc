// Names such as W4 are those of the standard's rules.
#include "bidi.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "utf8proc.h"

namespace skiff::ocr {
namespace {

enum Type {
  kLeft,
  kRight,
  kArabicLetter,
  kNumber,
  kArabicNumber,
  kSign,        // + and -
  kSeparator,   // , . : and /
  kTerminator,  // % and $
  kMark,
  kNeutral,
};
using Types = std::vector<Type>;

// Each character, and then its mirror image: first the brackets, and then the other signs.
constexpr std::u32string_view kBrackets = U"()[]{}（）［］｛｝〈〉《》「」『』【】〔〕〖〗⌈⌉⌊⌋⟨⟩";
constexpr std::u32string_view kMirroredSigns = U"<>«»‹›＜＞≤≥≦≧≪≫⊂⊃⊆⊇∈∋";

Type TypeOf(char32_t character) {
  switch (utf8proc_get_property(static_cast<int32_t>(character))->bidi_class) {
    case UTF8PROC_BIDI_CLASS_L:
      return kLeft;
    case UTF8PROC_BIDI_CLASS_R:
      return kRight;
    case UTF8PROC_BIDI_CLASS_AL:
      return kArabicLetter;
    case UTF8PROC_BIDI_CLASS_EN:
      return kNumber;
    case UTF8PROC_BIDI_CLASS_AN:
      return kArabicNumber;
    case UTF8PROC_BIDI_CLASS_ES:
      return kSign;
    case UTF8PROC_BIDI_CLASS_CS:
      return kSeparator;
    case UTF8PROC_BIDI_CLASS_ET:
      return kTerminator;
    case UTF8PROC_BIDI_CLASS_NSM:
    case UTF8PROC_BIDI_CLASS_BN:
      return kMark;
    default:
      return kNeutral;
  }
}

bool IsNumber(Type type) { return type == kNumber || type == kArabicNumber; }

// Numbers count as right-to-left for the neutral characters around them.
Type DirectionOf(Type type) { return IsNumber(type) ? kRight : type; }

// Calls `visit(first, end)` for each longest run of `type` between the two ends.
template <class Visit>
void ForEachRun(Types& types, Type type, const Visit& visit) {
  const auto last = types.end() - 1;
  for (auto first = types.begin() + 1; (first = std::find(first, last, type)) != last;) {
    const auto end = std::find_if(first, last, [&](Type other) { return other != type; });
    visit(std::exchange(first, end), end);
  }
}

// W1 to W7. Afterwards there are only kLeft, kRight, the numbers and kNeutral.
void ResolveWeakTypes(Types& types) {
  for (size_t i = 1; i < types.size(); ++i) {
    if (types[i] == kMark) types[i] = types[i - 1];
  }
  for (Type letter = types[0]; Type& type : types) {
    if (type <= kArabicLetter) letter = type;
    if (type == kNumber && letter == kArabicLetter) type = kArabicNumber;
    if (type == kArabicLetter) type = kRight;
  }
  for (size_t i = 1; i + 1 < types.size(); ++i) {
    const Type number = types[i - 1];
    const bool joins = types[i] == kSeparator || (types[i] == kSign && number == kNumber);
    if (joins && IsNumber(number) && types[i + 1] == number) types[i] = number;
  }
  ForEachRun(types, kTerminator, [](auto first, auto end) {
    if (first[-1] == kNumber || *end == kNumber) std::fill(first, end, kNumber);
  });
  for (Type letter = types[0]; Type& type : types) {
    if (type <= kRight) letter = type;
    if (type == kNumber && letter == kLeft) type = kLeft;
    if (type > kArabicNumber) type = kNeutral;
  }
}

// The positions in `types` of the brackets that match, by that of the opening one.
std::vector<std::pair<size_t, size_t>> BracketPairs(std::u32string_view text) {
  constexpr size_t kMostOpen = 63;
  std::vector<std::pair<size_t, size_t>> pairs;
  std::vector<size_t> open;
  for (size_t i = 0; i < text.size() && open.size() <= kMostOpen; ++i) {
    const size_t bracket = kBrackets.find(text[i]);
    if (bracket == std::u32string_view::npos) continue;
    if (bracket % 2 == 0) {
      open.push_back(i);
      continue;
    }
    const auto match = std::find_if(open.rbegin(), open.rend(),
                                    [&](size_t at) { return text[at] == kBrackets[bracket - 1]; });
    if (match == open.rend()) continue;
    pairs.emplace_back(*match + 1, i + 1);
    open.erase(match.base() - 1, open.end());
  }
  std::ranges::sort(pairs);
  return pairs;
}

// N0: two brackets go one way, that of the line if anything between them does.
void ResolveBrackets(std::u32string_view text, Types& types) {
  const Type line = types[0];
  for (const auto& [open, close] : BracketPairs(text)) {
    Type inside = kNeutral;
    for (size_t i = open + 1; i < close && inside != line; ++i) {
      if (types[i] != kNeutral) inside = DirectionOf(types[i]);
    }
    if (inside == kNeutral) continue;
    size_t before = open;
    while (types[before] == kNeutral) --before;
    for (size_t i : {open, close}) {
      types[i] = inside == line ? line : DirectionOf(types[before]);
      for (; i < text.size() && TypeOf(text[i]) == kMark; ++i) types[i + 1] = types[i];
    }
  }
}

// For each character: 0 if it runs from the left, 1 from the right, and 2 from the left within
// that.
std::vector<int> LevelsOf(std::u32string_view text, Type line) {
  // The line's own direction stands at both ends.
  Types types(text.size() + 2, line);
  std::ranges::transform(text, types.begin() + 1, TypeOf);
  ResolveWeakTypes(types);
  ResolveBrackets(text, types);
  ForEachRun(types, kNeutral, [&](auto first, auto end) {
    std::fill(first, end, DirectionOf(first[-1]) == DirectionOf(*end) ? DirectionOf(*end) : line);
  });
  std::vector<int> levels(text.size());
  std::transform(types.begin() + 1, types.end() - 1, levels.begin(), [&](Type type) {
    if (type == kRight) return 1;
    return type == kLeft && line == kLeft ? 0 : 2;
  });
  return levels;
}

char32_t Mirrored(char32_t character) {
  for (const std::u32string_view pairs : {kBrackets, kMirroredSigns}) {
    if (const size_t at = pairs.find(character); at != std::u32string_view::npos)
      return pairs[at ^ 1];
  }
  return character;
}

}  // namespace

std::vector<int> DisplayOrder(std::u32string_view text, bool is_right_to_left) {
  const std::vector<int> levels = LevelsOf(text, is_right_to_left ? kRight : kLeft);
  std::vector<int> order(text.size());
  std::iota(order.begin(), order.end(), 0);
  for (const int level : {2, 1}) {
    for (size_t first = 0, end = 0; first < text.size(); first = ++end) {
      while (end < text.size() && levels[end] >= level) ++end;
      std::reverse(order.begin() + first, order.begin() + end);
    }
  }
  return order;
}

std::u32string Displayed(std::u32string_view text, bool is_right_to_left) {
  const std::vector<int> levels = LevelsOf(text, is_right_to_left ? kRight : kLeft);
  std::u32string shown;
  for (const int i : DisplayOrder(text, is_right_to_left))
    shown += levels[i] == 1 ? Mirrored(text[i]) : text[i];
  return shown;
}

}  // namespace skiff::ocr
