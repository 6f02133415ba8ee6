#include "line_search.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <optional>
#include <utility>

#include "core/device/share_work.h"
#include "ink.h"
#include "join_boxes.h"
#include "marks.h"
#include "page_axes.h"
#include "raised_initials.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// The detector loses lone digits, and then lines, when letters are shown to it smaller than this.
constexpr double kSmallestClear = 7.5;
// The detector breaks up lines of larger letters than this, so a look leaves such marks out.
constexpr double kLargestClear = 32;
// A box that is this many letters tall holds several lines, if it has more marks than an ideograph.
constexpr double kTallestLine = 4;
constexpr size_t kFewestInParagraph = 16;
constexpr int kThinnestLine = 4;
// The detector is shown this much around the marks that it is to look at.
constexpr int kSurround = 32;

// The looks after the first are at scales of 2 to the power of an octave.
constexpr int kFarthestOctave = -6;
constexpr int kClosestOctave = 1;
constexpr int kNoOctave = kClosestOctave + 1;

// On a page that was scanned finely, marks that would need enlarging are a picture's dots.
int ClosestOctaveFor(const Picture& picture) {
  constexpr double kFineDots = 280;
  constexpr double kShortestPageInches = 7;
  const double dots = std::min(picture.dots_per_inch().x, picture.dots_per_inch().y);
  const bool is_page = std::max(picture.width(), picture.height()) >= kShortestPageInches * dots;
  return dots >= kFineDots && is_page ? 0 : kClosestOctave;
}

class Search {
 public:
  Search(const Detector& detector, const Sheet& sheet, std::span<const Rect> marks,
         const CallLimits& limits)
      : detector_(detector),
        sheet_(sheet),
        picture_(sheet.picture()),
        marks_(marks),
        limits_(limits),
        mark_index_(IndexByMiddle(marks, picture_.bounds())),
        box_index_(picture_.bounds()),
        states_(marks.size()) {}

  std::vector<Box> Run(int margin, Vec along) && {
    along_ = along;
    const Rect whole = picture_.bounds().Grown(margin);
    first_scale_ = detector_.FirstScale(whole);
    if (detector_.has_scale_limit())
      last_octave_ = std::min(static_cast<int>(std::floor(std::log2(first_scale_))), last_octave_);
    Look({whole}, first_scale_);
    for (int mark = 0; mark < std::ssize(marks_); ++mark) {
      if (!states_[mark].is_explained && states_[mark].octave == kNoOctave && MayBeText(mark))
        states_[mark].octave = OctaveFor(LetterSize(marks_[mark]));
    }
    while (++octave_ <= last_octave_) {
      if (!IsSkipped(octave_)) Look(RegionsToLookAt(), std::exp2(octave_));
    }
    // A doubtful box is better than none.
    for (const Box& box : doubtful_) {
      const std::vector<int> marks = MarksIn(box);
      if (UnexplainedShare(marks) > 0.5) Accept(box, marks);
    }
    return std::move(boxes_);
  }

 private:
  struct MarkState {
    // Whether the mark lies in an accepted box.
    bool is_explained = false;
    // The octave of the look that the mark asks for.
    int8_t octave = kNoOctave;
  };

  int OctaveFor(double letter_size) const {
    const auto octave = static_cast<int>(std::ceil(std::log2(8 / letter_size)));
    return std::clamp(octave, kFarthestOctave, ClosestOctaveFor(picture_));
  }

  // A look from only a little farther than the first would show nothing new.
  bool IsSkipped(int octave) const {
    constexpr double kNearlySame = 0.8;
    const double scale = std::exp2(octave);
    return scale < first_scale_ && scale >= kNearlySame * first_scale_;
  }

  void Look(const std::vector<Rect>& regions, double scale) {
    for (const std::vector<Box>& boxes :
         detector_.Detect(sheet_, regions, {scale, along_}, limits_))
      Weigh(boxes, scale);
  }

  void Weigh(std::span<const Box> boxes, double scale) {
    for (const Box& box : boxes) {
      limits_.CheckTime();
      const Rect inside = box.bounds() & picture_.bounds();
      if (std::min(inside.width(), inside.height()) < kThinnestLine) continue;
      const std::vector<int> marks = MarksIn(box);
      // From afar, a table or a paragraph looks like one large word.
      const double thickness = std::min(box.length, box.height);
      std::optional<int> size = marks.size() >= kFewestInParagraph
                                    ? LetterSizeIn(box, marks, thickness / kTallestLine)
                                    : std::nullopt;
      const bool is_several_lines = size.has_value();
      if (!size) size = LetterSizeIn(box, marks, 2 * box.height);
      if (!size) {
        // From afar, a window with a little text in it looks like a word too.
        if (marks.size() >= kFewestInParagraph) {
          doubtful_.push_front(box);
        } else if (!TouchesAccepted(box) && !IsSliceOfAccepted(box, scale)) {
          Accept(box, SeenAt(scale, marks));
        }
        continue;
      }
      const double unexplained = UnexplainedShare(marks);
      if (unexplained == 0 || (unexplained <= 0.5 && Dwarfs(box))) continue;
      const int octave = BetterOctave(*size, is_several_lines, scale);
      if (octave == kNoOctave) {
        Accept(box, SeenAt(scale, marks));
      } else if (unexplained > 0.5) {
        for (const int mark : marks) states_[mark].octave = static_cast<int8_t>(octave);
        doubtful_.push_front(box);
      }
    }
  }

  // From afar, a box around a drawing may take in words that are too small to show. They keep the
  // closer look that they wait for, which a large letter's dot or two do not need.
  std::vector<int> SeenAt(double scale, std::vector<int> marks) const {
    constexpr double kSmallestSeen = 2;
    constexpr int kFewestInWord = 3;
    const auto waits = [&](int mark) {
      const auto [is_explained, octave] = states_[mark];
      return !is_explained && octave != kNoOctave && octave > octave_ &&
             LetterSize(marks_[mark]) * scale < kSmallestSeen;
    };
    if (scale < first_scale_ && std::ranges::count_if(marks, waits) >= kFewestInWord)
      std::erase_if(marks, waits);
    return marks;
  }

  // The median size of the letters in a box, with each mark counting by its size, since dots and
  // chips outnumber large letters. Only marks below `limit` count. Gives none if they fill too
  // little of the box.
  std::optional<int> LetterSizeIn(const Box& box, std::span<const int> marks, double limit) const {
    const bool is_vertical = box.height > 2 * box.length;
    std::vector<int> sizes;
    double area = 0;
    for (const int mark : marks) {
      const int size = (is_vertical ? marks_[mark].width() : marks_[mark].height()) - 2;
      if (size >= limit) continue;
      sizes.push_back(size);
      area += static_cast<double>(marks_[mark].area());
    }
    if (area < 0.1 * box.length * box.height) return std::nullopt;
    std::ranges::sort(sizes);
    int64_t left = std::reduce(sizes.begin(), sizes.end(), int64_t{0}) / 2;
    return *std::ranges::find_if(sizes, [&](int size) { return (left -= size) < 0; });
  }

  // The octave of a look, still to come, that would show a box's letters more clearly.
  int BetterOctave(int size, bool is_several_lines, double scale) const {
    int octave = OctaveFor(size);
    if (is_several_lines) {
      octave = std::max(octave, static_cast<int>(std::lround(std::log2(scale))) + 1);
    } else if (size * scale >= kSmallestClear) {
      return kNoOctave;
    }
    if (IsSkipped(octave)) ++octave;
    return octave > octave_ && octave <= last_octave_ && std::exp2(octave) != scale ? octave
                                                                                    : kNoOctave;
  }

  // Dust is small and alone, and a rule is longer than any word.
  bool MayBeText(int mark) const {
    constexpr int kSmallestLoneLetter = 7;
    constexpr int kLongestWord = 150;
    const Rect bounds = marks_[mark];
    const int size = LetterSize(bounds);
    if (std::max(bounds.width(), bounds.height()) > kLongestWord * size) return false;
    if (size >= kSmallestLoneLetter || bounds.width() >= 4 * size || bounds.height() >= 4 * size)
      return true;
    const Rect around = bounds.Grown(2 * size);
    return std::ranges::count_if(mark_index_.Near(around),
                                 [&](int other) { return !(marks_[other] & around).empty(); }) >= 3;
  }

  // The regions hold the marks that ask for this octave, and the unexplained marks that adjoin
  // those, which may be the rest of their lines.
  std::vector<Rect> RegionsToLookAt() const {
    const double scale = std::exp2(octave_);
    const auto surround = static_cast<int>(kSurround / scale);
    const auto may_adjoin = [&](int mark) {
      return !states_[mark].is_explained && LetterSize(marks_[mark]) * scale <= kLargestClear;
    };
    std::vector<Rect> regions;
    std::vector<bool> is_taken(marks_.size());
    for (int first = 0; first < std::ssize(marks_); ++first) {
      if (is_taken[first] || states_[first].is_explained || states_[first].octave != octave_)
        continue;
      Rect region = marks_[first];
      // Each round searches the whole region, so it reaches farther as that grows.
      for (bool has_grown = true; std::exchange(has_grown, false);) {
        limits_.CheckTime();
        const int across = std::max(3 * surround, region.width() / 4);
        const int down = std::max(3 * surround, region.height() / 4);
        const Rect reach{region.left - across, region.top - down, region.right + across,
                         region.bottom + down};
        for (const int mark : mark_index_.Near(reach)) {
          if (is_taken[mark] || (mark != first && !may_adjoin(mark)) ||
              (marks_[mark] & reach).empty())
            continue;
          region = region | marks_[mark];
          is_taken[mark] = has_grown = true;
        }
      }
      regions.push_back(region.Grown(surround));
    }
    return regions;
  }

  std::vector<int> MarksIn(const Box& box) const {
    std::vector<int> marks = mark_index_.Near(box.bounds());
    std::erase_if(marks, [&](int mark) {
      // A frame around the box has its middle in it too.
      return !box.Holds(marks_[mark].middle()) || marks_[mark].area() > 2 * box.bounds().area();
    });
    return marks;
  }

  double UnexplainedShare(std::span<const int> marks) const {
    const auto is_unexplained = [&](int mark) { return !states_[mark].is_explained; };
    return static_cast<double>(std::ranges::count_if(marks, is_unexplained)) / std::ssize(marks);
  }

  bool TouchesAccepted(const Box& box) const {
    return std::ranges::any_of(box_index_.Near(box.bounds()), [&](int other) {
      return boxes_[other].Holds(box.middle) || box.Holds(boxes_[other].middle);
    });
  }

  // The edge of a closer look may cut through words that have been found.
  bool IsSliceOfAccepted(const Box& box, double scale) const {
    return scale > first_scale_ && (TouchesAccepted(box.Part(0, box.length / 2)) ||
                                    TouchesAccepted(box.Part(box.length / 2, box.length)));
  }

  // Whether `box` lies over an accepted box that is much thinner.
  bool Dwarfs(const Box& box) const {
    return std::ranges::any_of(box_index_.Near(box.bounds()), [&](int other) {
      return box.Holds(boxes_[other].middle) &&
             std::min(box.length, box.height) >
                 2 * std::min(boxes_[other].length, boxes_[other].height);
    });
  }

  void Accept(const Box& box, std::span<const int> marks) {
    for (const int mark : marks) states_[mark].is_explained = true;
    box_index_.Add(static_cast<int>(boxes_.size()), box.bounds());
    boxes_.push_back(box);
  }

  const Detector& detector_;
  const Sheet& sheet_;
  const Picture& picture_;
  std::span<const Rect> marks_;
  const CallLimits& limits_;

  GridIndex mark_index_;
  GridIndex box_index_;
  std::vector<MarkState> states_;
  Vec along_;
  double first_scale_ = 1;
  int octave_ = kFarthestOctave - 1;
  int last_octave_ = kClosestOctave;
  std::vector<Box> boxes_;
  // Boxes that a later look should replace, the latest first.
  std::deque<Box> doubtful_;
};

// Whether most of the boxes run in about that direction, or across it.
bool MostRun(std::span<const Box> boxes, Vec along) {
  const auto agrees = [&](const Box& box) { return Dot(box.Facing(along).along, along) > 0.985; };
  return 2 * std::ranges::count_if(boxes, agrees) > std::ssize(boxes);
}

// A detector may break a line in the middle of a word. Lengthened, the two pieces overlap.
void LengthenToInk(const Picture& picture, Box& box) {
  const bool is_vertical = box.height > 2 * box.length;
  Box line = box.Turned(is_vertical ? 1 : 0);
  if (line.length < 1.5 * line.height) return;
  // Each round adds less than the line's height at either end.
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::optional<Box> ink = InkIn(picture, line);
    if (!ink) break;
    const double start = line.Locate(ink->middle).x + (line.length - ink->length) / 2;
    const double end = start + ink->length;
    if (std::max(-start, end - line.length) < line.height / 8) break;
    line = line.Part(std::min(start, 0.0), std::max(end, line.length));
  }
  box = line.Turned(is_vertical ? 3 : 0);
}

}  // namespace

std::vector<Box> FindLines(const Detector& detector, const Sheet& sheet, int margin,
                           std::span<const Rect> marks, int threads, const CallLimits& limits) {
  const Picture& picture = sheet.picture();
  std::vector<Box> boxes = Search(detector, sheet, marks, limits).Run(margin, {1, 0});
  // Steep lines that are set close are found in pieces, but those show how to level them.
  constexpr double kSteepestSine = 0.25;
  // A strip would become a square, nearly all of it blank.
  const auto [shorter, longer] = std::minmax({picture.width(), picture.height()});
  const bool is_strip = longer > 8 * shorter;
  if (const Vec along = PageAxes(boxes).DirectionAt(picture.bounds().middle());
      std::abs(along.y) > kSteepestSine && !is_strip && MostRun(boxes, along)) {
    boxes = Search(detector, sheet, marks, limits).Run(margin, along);
  }
  ShareWork(std::ssize(boxes), threads, [&](int64_t box) {
    limits.CheckTime();
    LengthenToInk(picture, boxes[box]);
  });
  boxes = WithRaisedInitialsApart(std::move(boxes), marks, picture.bounds(), limits);
  return JoinBoxes(std::move(boxes), picture.bounds());
}

}  // namespace skiff::ocr
