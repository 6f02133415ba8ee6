#include "marks.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "vision.h"

namespace skiff::ocr {
namespace {

// These two are differences of shade, out of 255.
constexpr int kFaintestEdge = 18;
constexpr int kStrongInk = 64;
constexpr int kSmallestLetter = 4;

struct Patch {
  Patch(const Run& run, int y)
      : bounds{run.begin, y, run.end, y + 1}, pixels(run.end - run.begin) {}
  void Absorb(Patch&& other) {
    bounds = bounds | other.bounds;
    pixels += other.pixels;
  }

  Rect bounds;
  int64_t pixels;
};

bool HasLetterSize(Rect mark) {
  const auto [shorter, longer] = std::minmax({mark.width() - 2, mark.height() - 2});
  return shorter >= kSmallestLetter - 1 && longer > kSmallestLetter;
}

// The least step of shade, across two pixels, that stands clear of the picture's noise.
uint8_t EdgeThreshold(const Picture& picture) {
  constexpr int64_t kSamples = 64;
  std::vector<int> steps;
  for (int64_t i = 0; i < kSamples * kSamples; ++i) {
    const auto x = static_cast<int>(i % kSamples * (picture.width() - 2) / kSamples);
    const auto y = static_cast<int>(i / kSamples * picture.height() / kSamples);
    steps.push_back(std::abs(picture.Level(x + 2, y, i % 3) - picture.Level(x, y, i % 3)));
  }
  return std::clamp(7 * Quantile(std::move(steps), 0.5), kFaintestEdge, kStrongInk * 3 / 2);
}

// Goes down a picture, finding where any channel changes sharply.
class EdgeFinder {
 public:
  explicit EdgeFinder(const Picture& picture)
      : picture_(picture),
        threshold_(EdgeThreshold(picture)),
        flags_(int64_t{picture.width()} * picture.channels()) {
    spares_.fill(flags_);
    Fetch(0);
    Fetch(1);
  }

  // Finds the runs of edges in row `y`. Call it for each row but the first and last, in order.
  void Find(int y, std::vector<Run>& runs) {
    Fetch(y + 1);
    const auto step = [](uint8_t a, uint8_t b) -> uint8_t {
      return std::max(a, b) - std::min(a, b);
    };
    const uint8_t* above = rows_[(y - 1) % 3];
    const uint8_t* row = rows_[y % 3];
    const uint8_t* below = rows_[(y + 1) % 3];
    uint8_t* __restrict is_edge = flags_.data();
    const uint8_t threshold = threshold_;
    const int channels = picture_.channels();
    const auto size = static_cast<int>(flags_.size());
    for (int i = channels; i < size - channels; ++i)
      is_edge[i] = std::max(step(row[i - channels], row[i + channels]), step(above[i], below[i])) >
                   threshold;

    for (int i = 0; const void* next = std::memchr(is_edge + i, 1, size - i);) {
      i = static_cast<int>(static_cast<const uint8_t*>(next) - is_edge);
      if (runs.empty() || runs.back().end < i / channels) runs.push_back({i / channels, 0});
      while (is_edge[i] != 0) ++i;
      runs.back().end = (i - 1) / channels + 1;
    }
  }

 private:
  void Fetch(int y) { rows_[y % 3] = picture_.Row(y, 0, picture_.width(), spares_[y % 3].data()); }

  const Picture& picture_;
  uint8_t threshold_;
  // The flags of a row's first and last pixels stay zero.
  std::vector<uint8_t> flags_;
  std::array<std::vector<uint8_t>, 3> spares_;
  std::array<const uint8_t*, 3> rows_ = {};
};

// A grid of points over a rectangle, edges included.
constexpr int kGrid = 12;

int ShadeInGrid(const Picture& picture, Rect rect, int column, int row) {
  return picture.Level(rect.left + (rect.width() - 1) * column / (kGrid - 1),
                       rect.top + (rect.height() - 1) * row / (kGrid - 1));
}

// The shade of a mark's ground, how much that varies, and by how much its ink differs from it.
struct Tones {
  int ground;
  int unevenness;
  int contrast;
};

// Letters are ink on one shade of ground. Leaves, gravel and the pieces of a soft edge have no such
// ground, the inside of a table's cell has only a thin ring of it, and a table's rules too little
// ink.
std::optional<Tones> TonesOfLetters(const Picture& picture, Rect patch) {
  std::array<int, 8 * kGrid> around;
  auto next = around.begin();
  for (const int distance : {1, 1 + std::min(patch.width(), patch.height()) / 12}) {
    const Rect ring = patch.Grown(distance) & picture.bounds();
    for (int i = 0; i < kGrid; ++i) {
      for (const int end : {0, kGrid - 1}) {
        *next++ = ShadeInGrid(picture, ring, i, end);
        *next++ = ShadeInGrid(picture, ring, end, i);
      }
    }
  }
  std::ranges::sort(around);
  const int ground = around[around.size() / 2];
  // A neighbour may reach into the rings.
  const size_t outliers = around.size() / 6;
  const int unevenness = around[around.size() - 1 - outliers] - around[outliers];

  std::array<int, kGrid * kGrid> contrasts;
  for (int i = 0; i < kGrid * kGrid; ++i)
    contrasts[i] = std::abs(ShadeInGrid(picture, patch.Grown(-1), i % kGrid, i / kGrid) - ground);
  const auto ink = contrasts.end() - contrasts.size() / 12;
  std::ranges::nth_element(contrasts, ink);
  if (*ink <= std::max(3 * unevenness, kFaintestEdge)) return std::nullopt;
  return Tones{ground, unevenness, *ink};
}

bool IsInk(int shade, Tones tones) { return 2 * std::abs(shade - tones.ground) > tones.contrast; }

enum class Figure { kFrame, kDot, kOther };

// A frame is ink all round, and mostly ground within. A dot, of a halftone or a list, is solid.
Figure FigureOf(const Picture& picture, Rect ink, Tones tones) {
  constexpr int kBorder = 4 * (kGrid - 1);
  constexpr int kInside = (kGrid - 2) * (kGrid - 2);
  int on_border = 0;
  int inside = 0;
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const int column = i % kGrid;
    const int row = i / kGrid;
    if (IsInk(ShadeInGrid(picture, ink, column, row), tones))
      ++(column % (kGrid - 1) == 0 || row % (kGrid - 1) == 0 ? on_border : inside);
  }
  if (on_border >= kBorder - 2 && 3 * inside < kInside) return Figure::kFrame;
  const auto [shorter, longer] = std::minmax({ink.width(), ink.height()});
  return inside >= 0.92 * kInside && longer < 1.4 * shorter ? Figure::kDot : Figure::kOther;
}

// The edges of small lines that are set close run together, but their ink does not.
void AddPiecesOfInk(const Picture& picture, Rect patch, Tones tones, const CallLimits& limits,
                    std::vector<Rect>& marks) {
  BlobFinder<Patch> pieces;
  std::vector<Run> runs;
  for (int y = patch.top; y <= patch.bottom; ++y, runs.clear()) {
    limits.CheckTime();
    for (int x = patch.left; x < patch.right && y < patch.bottom; ++x) {
      if (!IsInk(picture.Level(x, y), tones)) continue;
      if (runs.empty() || runs.back().end != x) runs.push_back({x, x});
      ++runs.back().end;
    }
    pieces.AddRow(y, runs, [&](const Patch& piece) {
      if (HasLetterSize(piece.bounds.Grown(1)) &&
          FigureOf(picture, piece.bounds, tones) == Figure::kOther)
        marks.push_back(piece.bounds.Grown(1));
    });
  }
}

void AddMarksOf(const Patch& patch, const Picture& picture, const CallLimits& limits,
                std::vector<Rect>& marks) {
  const Rect mark = patch.bounds;
  if (!HasLetterSize(mark)) return;
  Tones tones = {};
  int channel = 0;
  for (int c = 0; c < picture.channels() && tones.contrast < kStrongInk; ++c) {
    const std::optional<Tones> found = TonesOfLetters(picture.Channel(c), mark);
    if (!found || found->contrast <= tones.contrast) continue;
    tones = *found;
    channel = c;
  }
  if (tones.contrast == 0) return;
  constexpr int kTwoLines = 18;
  const Picture grey = picture.Channel(channel);
  const Figure figure = FigureOf(grey, mark.Grown(-1), tones);
  const auto [shorter, longer] = std::minmax({mark.width(), mark.height()});
  const bool may_be_several =
      figure == Figure::kFrame || (shorter >= kTwoLines && longer >= 2 * kTwoLines);
  // Only a dense patch is worth a second pass over its pixels.
  if (may_be_several && 5 * patch.pixels > mark.area()) {
    AddPiecesOfInk(grey, mark, tones, limits, marks);
  } else if (figure == Figure::kOther) {
    marks.push_back(mark);
  }
}

}  // namespace

bool IsPrinted(const Picture& picture, Rect mark) {
  for (int c = 0; c < picture.channels(); ++c) {
    const std::optional<Tones> tones = TonesOfLetters(picture.Channel(c), mark);
    if (tones && tones->contrast > std::max(7 * tones->unevenness, kStrongInk)) return true;
  }
  return false;
}

int LetterSize(Rect mark) {
  // A mark takes in a pixel of ground on each side.
  return (2 * mark.height() > 7 * mark.width() ? mark.width() : mark.height()) - 2;
}

std::vector<Rect> FindMarks(const Picture& picture, const CallLimits& limits) {
  std::vector<Rect> marks;
  if (std::min(picture.width(), picture.height()) < kSmallestLetter) return marks;
  const auto add = [&](const Patch& patch) { AddMarksOf(patch, picture, limits, marks); };
  EdgeFinder edges(picture);
  BlobFinder<Patch> patches;
  std::vector<Run> runs;
  for (int y = 1; y < picture.height(); ++y, runs.clear()) {
    limits.CheckTime();
    if (y + 1 < picture.height()) edges.Find(y, runs);
    patches.AddRow(y, runs, add);
  }
  return marks;
}

}  // namespace skiff::ocr
