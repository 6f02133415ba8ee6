#include "core/ocr/line_parts.h"

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Words of 20 letters in a row, each given by its two ends.
ocr::Line LineOfWords(int row, const std::vector<std::pair<double, double>>& ends) {
  const auto box = [&](double left, double right) {
    return ocr::Box{{(left + right) / 2, 15.0 * row + 20}, {1, 0}, right - left, 10};
  };
  std::vector<ocr::Word> words;
  words.reserve(ends.size());
  for (const auto& [left, right] : ends)
    words.push_back({std::string(20, 'x'), 1, box(left, right)});
  const ocr::Box whole = box(ends[0].first, ends.back().second);
  return {{ocr::Transcript::Of(std::move(words))}, whole, whole};
}

// How many lines that one becomes, above some rows of two columns.
size_t PartsAboveColumns(const std::vector<std::pair<double, double>>& ends, int rows) {
  std::vector<ocr::Line> lines = {LineOfWords(0, ends)};
  for (int row = 1; row <= rows; ++row) {
    lines.push_back(LineOfWords(row, {{10, 200}}));
    lines.push_back(LineOfWords(row, {{211, 400}}));
  }
  return ocr::CutAtGutters(lines, {0, 0, 500, 500}).size() - lines.size() + 1;
}

TEST(CutAtGutters, CutsOnlyAWideSpaceThatIsOverOne) {
  EXPECT_EQ(PartsAboveColumns({{10, 100}, {110, 200}, {211, 400}}, 5), 2);
  EXPECT_EQ(PartsAboveColumns({{10, 207}, {211, 400}}, 5), 1);
  EXPECT_EQ(PartsAboveColumns({{10, 240}, {251, 400}}, 5), 1);
  EXPECT_EQ(PartsAboveColumns({{10, 200}, {211, 400}}, 1), 1);
}

}  // namespace
}  // namespace skiff::testing
