// From what a recogniser saw to text: spaces, and the order of characters.
#include "core/ocr/script.h"
#include "core/ocr/spacing.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using ocr::InLogicalOrder;

// As a recogniser sees a word that is read from the right.
std::string Backwards(std::string_view text) {
  std::u32string characters = ocr::CodePointsOf(text);
  std::ranges::reverse(characters);
  return ocr::Utf8Of(characters);
}

const std::string kShalom = "שלום";
const std::string kOlam = "עולם";
const std::string kRaqm = "رقم";

TEST(LogicalOrder, ReversesOnlyWhatRunsFromTheRight) {
  EXPECT_EQ(InLogicalOrder("Total (12.50)", true), "Total (12.50)");
  EXPECT_EQ(InLogicalOrder(Backwards(kShalom + " " + kOlam), false), kShalom + " " + kOlam);
  EXPECT_EQ(InLogicalOrder("12.50 " + Backwards(kRaqm), true), kRaqm + " 12.50");
  EXPECT_EQ(InLogicalOrder(Backwards(kOlam) + " New York " + Backwards(kShalom), true),
            kShalom + " New York " + kOlam);
}

TEST(LogicalOrder, AMixedLineGoesAsItsPageDoes) {
  EXPECT_EQ(InLogicalOrder("say " + Backwards(kShalom), false), "say " + kShalom);
  EXPECT_EQ(InLogicalOrder("say " + Backwards(kShalom), true), kShalom + " say");
}

TEST(LogicalOrder, MirrorsBrackets) {
  EXPECT_EQ(InLogicalOrder("(" + Backwards(kOlam) + ") " + Backwards(kShalom), true),
            kShalom + " (" + kOlam + ")");
}

TEST(LogicalOrder, ARangeAfterArabicRunsFromTheRight) {
  EXPECT_EQ(InLogicalOrder("34-12 " + Backwards(kRaqm), true), kRaqm + " 12-34");
  EXPECT_EQ(InLogicalOrder("12-34 " + Backwards(kShalom), true), kShalom + " 12-34");
}

struct Letter {
  const char* text;
  int gap_before;
  int width;
  float space_before = 0;
};

std::string Spaced(const std::vector<Letter>& letters) {
  std::vector<ocr::Glyph> glyphs;
  std::vector<bool> inked(10);
  for (const Letter& letter : letters) {
    inked.insert(inked.end(), letter.gap_before, false);
    glyphs.push_back(
        {letter.text, static_cast<int>(inked.size()) + letter.width / 2, letter.space_before});
    inked.insert(inked.end(), letter.width, true);
  }
  inked.insert(inked.end(), 10, false);
  std::string text;
  for (const ocr::GlyphRun& word : ocr::WordsAmong(glyphs, inked, 48))
    text += (text.empty() ? "" : " ") + word.text;
  return text;
}

TEST(Spacing, TakesAWideGapOrANarrowerOneWithSomeDoubt) {
  const auto with = [](int gap, float probability) {
    return Spaced(
        {{"m", 0, 28, 1}, {"i", 2, 6}, {"x", 2, 16}, {"u", gap, 16, probability}, {"p", 2, 16}});
  };
  EXPECT_EQ(with(24, 0), "mix up");
  EXPECT_EQ(with(10, 0.01F), "mix up");
  EXPECT_EQ(with(10, 0), "mixup");
  EXPECT_EQ(with(2, 0.01F), "mixup");
}

TEST(Spacing, TypeOfAFixedPitchHasNoSpaceAroundNarrowLetters) {
  EXPECT_EQ(Spaced({{"a", 0, 20},
                    {"l", 12, 4, 1},
                    {"e", 12, 20, 0.3F},
                    {"s", 4, 20},
                    {"s", 4, 20},
                    {"e", 4, 20},
                    {"s", 4, 20},
                    {"o", 28, 20, 0.1F}}),
            "alesses o");
}

TEST(Spacing, ANumberIsNotCutAtItsOnesOrItsPoint) {
  const std::vector<Letter> number = {
      {"m", 0, 28},       {"i", 1, 5},  {"l", 1, 5},         {"l", 1, 5},        {"f", 1, 8},
      {"t", 1, 8},        {"r", 1, 10}, {"w", 1, 26},        {"2", 12, 16, 1},   {"1", 9, 6, 0.1F},
      {"1", 14, 6, 0.1F}, {".", 14, 4}, {"5", 10, 16, 0.1F}, {"0", 14, 16, 0.1F}};
  EXPECT_EQ(Spaced(number), "millftrw 211.5 0");
}

TEST(Spacing, AddsNoneToChineseAndKeepsItsPunctuation) {
  EXPECT_EQ(Spaced({{"港", 0, 30}, {"口", 30, 30, 0.3F}, {"，", 2, 6}, {"A", 26, 20}}), "港口，A");
  EXPECT_EQ(Spaced({{"a", 0, 16}, {"m", 2, 28}, {"，", 2, 5}, {"i", 12, 5}, {"８", 2, 16}}),
            "am, i8");
}

}  // namespace
}  // namespace skiff::testing
