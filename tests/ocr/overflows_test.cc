#include "core/ocr/overflows.h"

#include <set>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Ends = std::vector<std::pair<double, double>>;

// Two columns, from 10 to 200 and from 215 to 400, with a place for one more row.
class Columns {
 public:
  // Pages in Hebrew are mirrored.
  Columns(int first_row, int last_row, std::string letter = "x") : letter_(std::move(letter)) {
    for (int row = first_row; row <= last_row; ++row) {
      if (row != 0) Add(row, {{10, 200}}).Add(row, {{215, 400}});
    }
  }

  Columns& Add(double row, const Ends& ends) {
    std::vector<ocr::Word> words;
    for (const auto& [from, to] : ends) words.push_back(WordIn(BoxOf(row, from, to)));
    const ocr::Box whole = BoxOf(row, ends[0].first, ends.back().second);
    page_.lines.push_back({{ocr::Transcript::Of(std::move(words))}, whole, whole});
    return *this;
  }

  // The lengths of the lines that are then in that row, to the nearest five.
  std::multiset<int> Reread(double row = 0) {
    ocr::RereadOverflows(page_, [&](const ocr::Box& ink) {
      return ocr::Line{{ocr::Transcript::Of({WordIn(ink)})}, ink, ink};
    });
    std::multiset<int> lengths;
    for (const ocr::Line& line : page_.lines) {
      if (std::abs(line.ink.middle.y - BoxOf(row, 0, 0).middle.y) < 5)
        lengths.insert(5 * static_cast<int>(std::lround(line.ink.length / 5)));
    }
    return lengths;
  }

 private:
  static constexpr int kSide = 410;

  ocr::Box BoxOf(double row, double from, double to) const {
    const double x = (from + to) / 2;
    return {{letter_ == "x" ? x : kSide - x, 200 + 15 * row}, {1, 0}, to - from, 10};
  }
  ocr::Word WordIn(const ocr::Box& box) const {
    ocr::Word word{"", 1, box};
    for (int i = 0; 5 * i < box.length; ++i) word.text += letter_;
    return word;
  }

  std::string letter_;
  std::vector<std::byte> paper_{kSide * kSide, std::byte{255}};
  ocr::Page page_{ocr::Picture::Of({paper_, kSide, kSide, PixelFormat::kGray}, {})};
};

const std::multiset kParted = {185, 205};
const std::multiset kWhole = {390};

TEST(Overflows, AreCutWhereTheNextColumnStarts) {
  const Ends glued = {{10, 130}, {134, 240}, {244, 400}};
  for (const char* letter : {"x", "א"}) {
    EXPECT_EQ(Columns(-5, 5, letter).Add(0, glued).Reread(), kParted) << letter;
    EXPECT_EQ(Columns(0, 5, letter).Add(0, glued).Reread(), kParted) << letter;
    EXPECT_EQ(Columns(-5, 0, letter).Add(0, glued).Reread(), kParted) << letter;
  }
}

TEST(Overflows, LoseTheLettersThatTheyHadTwice) {
  EXPECT_EQ(Columns(-5, 5).Add(0, {{10, 245}}).Add(0, {{185, 400}}).Reread(), kParted);
  EXPECT_EQ(Columns(-5, 5).Add(0, {{10, 200}}).Add(0, {{185, 240}}).Add(0, {{215, 400}}).Reread(),
            kParted);
}

TEST(Overflows, AreNotLinesThatSpanTheColumns) {
  EXPECT_EQ(Columns(0, 5).Add(0, {{10, 190}, {194, 212}, {216, 400}}).Reread(), kWhole);
  EXPECT_EQ(Columns(0, 5).Add(-0.6, {{10, 130}, {134, 240}, {244, 400}}).Reread(-0.6), kWhole);
}

TEST(Overflows, AreNotParagraphsOverAnIndentedList) {
  Columns page(-5, 0);
  for (int row = 0; row < 6; ++row) page.Add(row, {{10, 200}});
  for (int row = 1; row < 6; ++row) page.Add(row, {{235, 400}});
  EXPECT_EQ(page.Add(0, {{215, 280}, {284, 400}}).Reread(), std::multiset({185, 190}));
}

}  // namespace
}  // namespace skiff::testing
