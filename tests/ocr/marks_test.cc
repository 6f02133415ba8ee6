#include "core/ocr/marks.h"

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using ::testing::IsEmpty;

// The sizes of the letters in a picture whose ink lies where `is_ink` says, in each square of 40.
template <class IsInk>
std::vector<int> LetterSizes(const IsInk& is_ink, uint8_t ink = 0, uint8_t paper = 255) {
  constexpr int kSide = 80;
  const ocr::Picture picture(kSide, kSide, 1);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x)
      picture.mutable_row(y)[x] = is_ink(x % 40 - 20, y % 40 - 20) ? ink : paper;
  }
  std::vector<int> sizes;
  for (const ocr::Rect mark : ocr::FindMarks(picture, {})) sizes.push_back(ocr::LetterSize(mark));
  return sizes;
}

TEST(Marks, AreLettersOfEitherShade) {
  const auto is_tee = [](int x, int y) {
    return std::abs(y) <= 7 && std::abs(x) <= (y < -5 ? 5 : 1);
  };
  EXPECT_THAT(LetterSizes(is_tee), ElementsAre(15, 15, 15, 15));
  EXPECT_THAT(LetterSizes(is_tee, 90, 60), ElementsAre(15, 15, 15, 15));
}

// Each mark may cost a run of the recogniser, and a halftone has thousands of dots.
TEST(Marks, AreNotDotsOrFrames) {
  EXPECT_THAT(LetterSizes([](int x, int y) { return x * x + y * y <= 40; }), IsEmpty());
  EXPECT_THAT(LetterSizes([](int x, int y) { return std::max(std::abs(x), std::abs(y)) == 12; }),
              IsEmpty());
}

}  // namespace
}  // namespace skiff::testing
