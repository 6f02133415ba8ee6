#include "core/document/layout/type.h"

#include <numeric>

namespace skiff::document {
namespace {

double SizeByHeight(const Line& line) {
  const auto has_any = [&](std::string_view characters) {
    return line.text.find_first_of(characters) != std::string::npos;
  };
  const bool is_ascii =
      std::ranges::all_of(line.text, [](char byte) { return (byte & 0x80) == 0; });
  if (!is_ascii) return line.ink.height / 0.92;
  const bool is_short = line.text.find_first_not_of("acegmnopqrsuvwxyz .,-") == std::string::npos;
  const double descent = has_any("gjpqy()[]") ? 0.21 : has_any(",;Q") ? 0.12 : 0;
  return line.ink.height / ((is_short ? 0.52 : 0.72) + descent);
}

// Letters far too narrow for the line's height follow a large first one.
double SizeOf(const Line& line) {
  constexpr int kFewestCharacters = 12;
  const double size = SizeByHeight(line);
  if (line.characters < kFewestCharacters) return size;
  const double width = line.ink.length / line.characters;
  // In characters to an em. Condensed type stays under the first.
  constexpr double kTooMany = 3.1;
  constexpr double kUsual = 1.9;
  return size > kTooMany * width ? kUsual * width : size;
}

// The levels along a stretch of the picture, a pixel apart.
std::vector<int> LevelsAlong(const Picture& picture, Vec from, Vec to) {
  const auto count = static_cast<int>((to - from).length()) + 1;
  std::vector<int> levels;
  for (int i = 0; i < count; ++i) {
    const Rect pixel = PixelAt(from + (to - from) * (1.0 * i / count)) & picture.bounds();
    if (!pixel.empty()) levels.push_back(picture.Level(pixel.left, pixel.top, 1));
  }
  return levels;
}

// The median of the ink in each stroke that a few cuts along the line meet.
double StrokeOf(const Line& line, const Picture& picture) {
  // Above the letters that follow a large first one, a cut would meet only that.
  Box ink = line.ink;
  const double spare = std::max(ink.height - 1.1 * SizeOf(line), 0.0);
  ink.middle = ink.At(0, spare / 2);
  ink.height -= spare;
  const auto cut = [&](double share) {
    return LevelsAlong(picture, ink.At(-ink.length / 2, share * ink.height),
                       ink.At(ink.length / 2, share * ink.height));
  };
  std::vector<int> around = cut(-0.65);
  if (around.empty()) return 0;
  const int ground = Quantile(std::move(around), 0.5);
  std::vector<double> strokes = {0};
  for (const double share : {-0.08, 0.02, 0.12}) {
    std::vector<int> levels = cut(share);
    int darkest = 1;
    for (int& level : levels) darkest = std::max(darkest, level = std::abs(level - ground));
    double stroke = 0;
    for (const int level : levels) {
      if (4 * level > darkest) {
        stroke += 1.0 * level / darkest;
      } else if (stroke > 0) {
        strokes.push_back(std::exchange(stroke, 0));
      }
    }
  }
  // The mean of the middle ones is not bound to whole pixels.
  std::ranges::sort(strokes);
  const std::span middle = std::span(strokes).subspan(strokes.size() / 5, strokes.size() / 2 + 1);
  return std::reduce(middle.begin(), middle.end()) / static_cast<double>(middle.size());
}

}  // namespace

Type Type::Of(const Lines& lines, const Frame& frame) {
  constexpr int kCharactersToAVote = 4;
  std::vector<double> sizes;
  std::vector<double> strokes;
  for (const Line* line : lines) {
    const int votes = 1 + line->characters / kCharactersToAVote;
    sizes.insert(sizes.end(), votes, SizeOf(*line));
    strokes.insert(strokes.end(), votes, StrokeOf(*line, frame.picture()));
  }
  const double size = Quantile(std::move(sizes), 0.5);
  return {size, Quantile(std::move(strokes), 0.5) / size};
}

bool HasBulletAhead(const Area& row, const Frame& frame) {
  constexpr int kLeastContrast = 70;
  const double height = frame.line_height();
  const Area ahead{{row.x.from - 2.2 * height, row.x.from - 0.2 * height},
                   Extent{row.y.middle(), row.y.middle()}.Grown(0.55 * height)};
  std::optional<Area> ink;
  std::optional<int> ground;
  int inked = 0;
  for (int down = 0; down < ahead.y.size(); ++down) {
    const double y = ahead.y.from + down;
    const std::vector<int> levels = LevelsAlong(frame.picture(), frame.InPicture({ahead.x.from, y}),
                                                frame.InPicture({ahead.x.to, y}));
    if (levels.empty()) return false;
    if (!ground) ground = Quantile(levels, 0.5);
    for (int along = 0; along < std::ssize(levels); ++along) {
      if (std::abs(levels[along] - *ground) < kLeastContrast) continue;
      const Area pixel{{along + 0.0, along + 1.0}, {down + 0.0, down + 1.0}};
      ink = ink.value_or(pixel) | pixel;
      ++inked;
    }
  }
  if (!ink || ink->x.from == 0) return false;
  const auto [shorter, longer] = std::minmax({ink->x.size(), ink->y.size()});
  return shorter > 0.17 * height && longer < 0.6 * height && longer < 1.5 * shorter &&
         inked > 0.6 * ink->size();
}

}  // namespace skiff::document
