#include "skiff/ocr.h"

#include <algorithm>
#include <utility>

#include "detector.h"
#include "line_reader.h"
#include "line_search.h"
#include "marks.h"
#include "reading_order.h"
#include "script.h"
#include "strays.h"
#include "vision.h"

namespace skiff {

using namespace ocr;

namespace {

// The working memory of the models' runs. The rest of 200 MB is for what calls keep of their pages.
constexpr int64_t kUsualBudget = 144 << 20;

// Where a point in `whole` is, once that has been turned by quarters of a turn anticlockwise.
Vec TurnedPoint(Vec point, Rect whole, int quarters) {
  if (quarters == 0) return point;
  return TurnedPoint({point.y, whole.width() - point.x}, {0, 0, whole.height(), whole.width()},
                     quarters - 1);
}

// A picture as it is being read, which may be turned from how it came.
struct Page {
  const Picture& picture() const { return sheet.picture(); }

  void TurnAnticlockwise() {
    const int width = picture().width();
    for (Rect& mark : marks) mark = {mark.top, width - mark.right, mark.bottom, width - mark.left};
    sheet.Turn(Turn::kAnticlockwise);
    ++quarters;
  }

  // The pixel at which `point` lay before the picture was turned.
  TextLine::Point Original(Vec point) const {
    point = {std::clamp(point.x, 0.5, picture().width() - 0.5),
             std::clamp(point.y, 0.5, picture().height() - 0.5)};
    const auto [x, y] = TurnedPoint(point, picture().bounds(), (4 - quarters) % 4);
    return {static_cast<int>(x), static_cast<int>(y)};
  }

  Sheet sheet;
  std::vector<Rect> marks;
  int quarters = 0;
};

bool IsRightToLeft(const std::vector<Line>& lines) {
  int64_t lead = 0;
  for (const Line& line : lines) {
    const LetterCounts counts = CountLetters(line.text);
    lead += counts.right_to_left - counts.left_to_right;
  }
  return lead > 0;
}

}  // namespace

class Ocr::Impl {
 public:
  Impl(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
       const OcrOptions& options)
      : add_margin_(options.add_margin),
        min_confidence_(options.min_confidence),
        device_(options.load_options.device),
        threads_(options.load_options.threads),
        memory_limit_(options.load_options.memory_limit),
        budget_(memory_limit_ > 0 ? memory_limit_ / 4 * 3 : kUsualBudget),
        detector_(About("detector " + Quoted(detector),
                        [&] { return Detector(detector, options, budget_); })),
        recognizer_(About("recogniser " + Quoted(recognizer),
                          [&] { return Recognizer(recognizer, options, budget_); })) {
    if (options.classifier.empty()) return;
    About("classifier " + Quoted(options.classifier),
          [&] { classifier_.emplace(options.classifier, options, budget_); });
  }

  // `decode` makes the picture, within the limits that it is given.
  template <class Decode>
  std::vector<TextLine> Read(const Decode& decode, const RunOptions& options) const {
    const CallLimits limits{{.stop_token = options.stop_token, .deadline = options.deadline},
                            memory_limit_};
    Page page{{decode(limits), device_}, {}};
    page.marks = FindMarks(page.picture(), limits);
    std::vector<Line> lines = ReadUpright(page, limits);
    const bool is_right_to_left = IsRightToLeft(lines);
    SortForReading(lines, page.picture(), is_right_to_left);

    std::vector<TextLine> results;
    for (const Line& line : lines) {
      const Transcript& read = line.result();
      if (read.text.empty() || !(read.confidence >= min_confidence_)) continue;
      TextLine& result =
          results.emplace_back(InLogicalOrder(read.text, is_right_to_left), read.confidence);
      std::ranges::transform(line.outline.corners(), result.corners.begin(),
                             [&](Vec corner) { return page.Original(corner); });
    }
    return results;
  }

  void ReleaseIdleMemory() const { budget_.ReleaseIdleMemory(); }

 private:
  // A turned page is searched again once it is upright, which is how detectors see best.
  std::vector<Line> ReadUpright(Page& page, const CallLimits& limits) const {
    std::optional<LineReader> reader;
    const auto find_boxes = [&] {
      reader.emplace(recognizer_, classifier_ ? &*classifier_ : nullptr, page.sheet,
                     FindBoxes(page, limits), threads_, limits);
    };
    find_boxes();
    if (const int quarters = About("recognition", [&] { return reader->PageQuarters(); });
        quarters > 0) {
      while (page.quarters < quarters) page.TurnAnticlockwise();
      find_boxes();
    }
    return About("recognition", [&] {
      std::vector<Line> lines = reader->ReadAll();
      AddStrays(page.marks, page.picture(), *reader, lines);
      return lines;
    });
  }

  std::vector<Box> FindBoxes(const Page& page, const CallLimits& limits) const {
    // The models miss text that fills its image, as a line that has been cut out does.
    constexpr int kTallestLine = 128;
    constexpr int kLongestLine = 1 << 15;
    const auto [shorter, longer] = std::minmax({page.picture().width(), page.picture().height()});
    const bool is_line = shorter <= kTallestLine && shorter + longer <= kLongestLine;
    return About("detection", [&] {
      return FindLines(detector_, page.sheet, add_margin_ && is_line ? shorter : 0, page.marks,
                       threads_, limits);
    });
  }

  bool add_margin_;
  double min_confidence_;
  Place device_;
  int threads_;
  int64_t memory_limit_;
  mutable Budget budget_;
  Detector detector_;
  Recognizer recognizer_;
  std::optional<Classifier> classifier_;
};

Ocr Ocr::Load(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
              const OcrOptions& options) {
  if (!(options.min_confidence >= 0 && options.min_confidence <= 1)) {
    Fail(ErrorCode::kInvalidArgument, "min_confidence is ", options.min_confidence,
         ", but must be from 0 to 1");
  }
  return About("",
               [&] { return Ocr(std::make_shared<const Impl>(detector, recognizer, options)); });
}

std::vector<TextLine> Ocr::Read(const std::filesystem::path& image,
                                const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return vision::DecodeFile(image, limits); };
  return About(Quoted(image), [&] { return impl_->Read(decode, options); });
}

std::vector<TextLine> Ocr::Read(std::span<const std::byte> encoded,
                                const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return vision::Decode(encoded, limits); };
  return About("the image", [&] { return impl_->Read(decode, options); });
}

std::vector<TextLine> Ocr::Read(const Pixels& pixels, const RunOptions& options) const {
  const auto decode = [&](const CallLimits& limits) { return Picture::Of(pixels, limits); };
  return About("", [&] { return impl_->Read(decode, options); });
}

void Ocr::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

}  // namespace skiff
