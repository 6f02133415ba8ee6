#include "core/ocr/reading_order.h"

#include <numbers>
#include <random>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Lines are written in the order in which they should be read.
class Layout {
 public:
  static constexpr int kHeight = 10;
  static constexpr int kPitch = 15;

  Layout& Write(double left, double level, double width,
                std::string text = "some words of running text") {
    const ocr::Box box{{left + width / 2, level}, {1, 0}, width, kHeight};
    const auto characters = static_cast<int>(text.size());
    lines_.push_back(
        {{{std::move(text), static_cast<double>(lines_.size()), characters}}, box, box});
    return *this;
  }
  Layout& Column(double left, double top, double width, int rows) {
    for (int row = 0; row < rows; ++row)
      Write(left, top + row * kPitch, row % 4 == 3 ? width / 3 : width);
    return *this;
  }
  // A sentence that wraps.
  Layout& Cell(double left, double top, double width, int rows) {
    for (int row = 0; row < rows; ++row) {
      Write(left, top + row * kPitch, row + 1 == rows ? width / 2 : width,
            row == 0 ? "Some words of running text" : "some words of running text");
    }
    return *this;
  }
  Layout& Rule(int y) {
    std::fill_n(paper_.begin() + y * kSide, kSide, std::byte{0});
    return *this;
  }

  ::testing::AssertionResult IsReadAsWritten(double degrees = 0,
                                             bool is_right_to_left = false) const {
    const double angle = degrees * std::numbers::pi / 180;
    const ocr::Box turned{{}, {std::cos(angle), std::sin(angle)}};
    std::vector<ocr::Line> lines = lines_;
    for (ocr::Line& line : lines) {
      line.ink.middle = turned.At(line.ink.middle.x, line.ink.middle.y);
      line.ink.along = turned.along;
    }
    std::ranges::shuffle(lines, std::mt19937());
    std::vector<ocr::Line*> all;
    all.reserve(lines.size());
    for (ocr::Line& line : lines) all.push_back(&line);
    // Each line's confidence stands for its position.
    std::vector<double> order;
    for (const ocr::Region& region :
         ocr::InReadingOrder(all, ocr::Picture::Of({paper_, kSide, kSide, PixelFormat::kGray}, {}),
                             is_right_to_left)) {
      for (const ocr::Line* line : region) order.push_back(line->confidence);
    }
    return ::testing::AssertionResult(order.size() == lines_.size() &&
                                      std::ranges::is_sorted(order))
           << ::testing::PrintToString(order);
  }

 private:
  static constexpr int kSide = 800;

  std::vector<ocr::Line> lines_;
  std::vector<std::byte> paper_{kSide * kSide, std::byte{255}};
};

TEST(ReadingOrder, ColumnsComeBetweenWhatSpansThem) {
  Layout page;
  page.Write(20, 20, 100).Write(560, 20, 60, "Page 3").Write(100, 80, 440);
  page.Column(20, 100, 190, 9).Column(225, 100, 190, 9).Column(430, 100, 190, 7);
  page.Write(20, 250, 80, "Heading").Column(20, 265, 600, 3);
  page.Column(20, 330, 290, 6).Column(330, 330, 290, 6).Write(20, 500, 40, "Footer");
  for (const double degrees : {0, 3, -20}) EXPECT_TRUE(page.IsReadAsWritten(degrees)) << degrees;
}

TEST(ReadingOrder, ColumnsOfArabicComeFromTheRight) {
  EXPECT_TRUE(Layout().Column(330, 20, 290, 6).Column(20, 20, 290, 6).IsReadAsWritten(0, true));
}

TEST(ReadingOrder, BulletsStayWithTheirColumn) {
  Layout page;
  for (const int left : {20, 330}) {
    for (int row = 0; row < 5; ++row)
      page.Write(left, 20 + 15 * row, 6, "1.").Write(left + 20, 20 + 15 * row, 260);
  }
  EXPECT_TRUE(page.IsReadAsWritten());
}

TEST(ReadingOrder, ASideBarIsNotMixedWithTheText) {
  Layout page;
  for (int row = 0; row < 6; ++row) page.Write(20, 27 + 30 * row, 50, "Menu");
  EXPECT_TRUE(page.Column(120, 20, 500, 14).IsReadAsWritten());
}

TEST(ReadingOrder, ATableIsReadByRows) {
  Layout page;
  for (int row = 0; row < 8; ++row) {
    const int level = 20 + 18 * row;
    page.Write(20, level, 100, "Copper pipe").Write(200, level, 110, "North harbour");
    page.Write(400, level, 6, "1").Write(560, level, 40, "12.50");
  }
  for (const double degrees : {0, 4}) EXPECT_TRUE(page.IsReadAsWritten(degrees)) << degrees;
}

TEST(ReadingOrder, AHeaderAndAFooterCloseToTheColumnsStayOutOfThem) {
  Layout page;
  page.Write(20, 20, 100)
      .Write(560, 20, 60, "March")
      .Column(20, 50, 290, 7)
      .Column(330, 50, 290, 7);
  EXPECT_TRUE(page.Write(20, 170, 120).Write(610, 170, 10, "7").IsReadAsWritten());
}

TEST(ReadingOrder, ScrapsOfTheNextPageDoNotMixTheColumns) {
  Layout page;
  page.Write(100, 20, 440).Column(20, 35, 290, 11).Column(330, 35, 290, 11);
  for (int row = 0; row < 12; ++row) page.Write(680, 20 + 15 * row, 8, "t");
  EXPECT_TRUE(page.IsReadAsWritten());
}

TEST(ReadingOrder, TheTurnsOfAConversationAlternate) {
  Layout page;
  for (int turn = 0; turn < 8; ++turn)
    page.Write(turn % 2 == 0 ? 20 : 400, 20 + 35 * turn, 60, "Yes");
  EXPECT_TRUE(page.IsReadAsWritten());
}

TEST(ReadingOrder, AWrappedCellIsReadWhole) {
  for (const int lower : {0, 7}) {
    Layout page;
    for (int level = 20; level < 200; level += 45) {
      page.Write(20, level + lower, 50, "Widget").Write(150, level, 150).Write(150, level + 14, 90);
      page.Write(400, level + lower, 50, "In stock");
    }
    EXPECT_TRUE(page.IsReadAsWritten()) << lower;
  }
}

TEST(ReadingOrder, RulesOrLabelsMakeATableOfLongCells) {
  Layout ruled;
  Layout labelled;
  for (int row = 0; row < 6; ++row) {
    const int level = 20 + 20 * row;
    ruled.Write(20, level, 250).Write(330, level, 250).Rule(level + 10);
    labelled.Write(20, level, 150, "Date of birth:").Write(330, level, 150, "Second of May");
  }
  EXPECT_TRUE(ruled.IsReadAsWritten());
  EXPECT_TRUE(labelled.IsReadAsWritten());
}

TEST(ReadingOrder, CellsThatWaitForEachOtherAreReadByRows) {
  for (const int air : {0, 8, 20}) {
    Layout page;
    int level = 20;
    for (const auto& [left, right] : {std::pair{3, 2}, {2, 4}, {3, 3}, {4, 1}, {2, 3}}) {
      page.Cell(20, level, 290, left).Cell(330, level, 290, right);
      level += Layout::kPitch * std::max(left, right) + air;
    }
    EXPECT_TRUE(page.IsReadAsWritten()) << air;
  }
}

TEST(ReadingOrder, ParagraphsThatStartTogetherByChanceStayInTheirColumns) {
  Layout page;
  page.Cell(20, 20, 290, 4).Cell(20, 90, 290, 3).Cell(20, 145, 290, 6);
  EXPECT_TRUE(
      page.Cell(330, 20, 290, 4).Cell(330, 90, 290, 6).Cell(330, 190, 290, 3).IsReadAsWritten());
}

TEST(ReadingOrder, ColumnsGoOnAfterABlank) {
  Layout one;
  EXPECT_TRUE(
      one.Cell(20, 20, 290, 7).Cell(20, 200, 290, 4).Cell(330, 20, 290, 6).IsReadAsWritten());
  Layout both;
  both.Cell(20, 20, 290, 7).Cell(20, 200, 290, 4).Cell(330, 20, 290, 6).Cell(330, 200, 290, 5);
  EXPECT_TRUE(both.IsReadAsWritten());
}

TEST(ReadingOrder, FootnotesAndNewColumnsComeAfterTheBlank) {
  Layout noted;
  noted.Cell(20, 20, 290, 7).Cell(330, 20, 290, 6);
  for (const int level : {200, 212, 224})
    noted.Write(20, level, 290, "the smaller type of a long footnote");
  EXPECT_TRUE(noted.IsReadAsWritten());
  Layout headed;
  headed.Cell(20, 20, 290, 7).Cell(330, 20, 290, 6).Write(20, 180, 80, "Heading");
  EXPECT_TRUE(headed.Cell(20, 200, 290, 4).Cell(330, 200, 290, 5).IsReadAsWritten());
}

TEST(ReadingOrder, FormulasAndAPageNumberDoNotMixTheColumns) {
  Layout page;
  for (const int left : {20, 340}) {
    page.Cell(left, 20, 280, 8);
    for (int row = 0; row < 6; ++row) {
      const int level = 140 + 15 * row + left / 48;
      page.Write(left + 80, level, 120, "E = 2 + 4").Write(left + 260, level, 20, "(1)");
    }
  }
  EXPECT_TRUE(page.Write(317, 240, 6, "7").IsReadAsWritten());
}

TEST(ReadingOrder, ContentsGoOnInTheNextColumn) {
  Layout page;
  for (int number = 2; const int left : {20, 330}) {
    for (int level = 20; level < 140; level += 15)
      page.Write(left, level, 100, "A chapter")
          .Write(left + 270, level, 12, std::to_string(number++));
  }
  EXPECT_TRUE(page.IsReadAsWritten());
}

TEST(ReadingOrder, ALoneBulletKeepsItsItemInPlace) {
  Layout page;
  page.Column(20, 20, 600, 3).Write(40, 80, 500).Write(20, 95, 6, "•").Write(40, 95, 400);
  EXPECT_TRUE(page.Column(40, 110, 450, 3).IsReadAsWritten());
}

}  // namespace
}  // namespace skiff::testing
