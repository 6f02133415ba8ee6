#include "page_reader.h"

#include <algorithm>
#include <utility>

#include "initials.h"
#include "line_parts.h"
#include "line_search.h"
#include "lost_quotes.h"
#include "marks.h"
#include "overflows.h"
#include "quotes.h"
#include "strays.h"

namespace skiff::ocr {
namespace {

// The working memory of the models' runs. The rest of 200 MB is for what calls keep of their pages.
constexpr int64_t kUsualBudget = 144 << 20;

double CheckedConfidence(double least) {
  if (least >= 0 && least <= 1) return least;
  Fail(ErrorCode::kInvalidArgument, "min_confidence is ", least, ", but must be from 0 to 1");
}

// Empty if there is none to use. A GPU would lose more by waiting for second looks than a draft
// could save it, and a draft is not asked which of the allowed characters it sees.
std::filesystem::path DraftOf(const std::filesystem::path& recognizer, const OcrOptions& options) {
  if (options.load_options.device != Place() || !options.allowed_characters.empty()) return {};
  if (!options.draft_recognizer.empty()) return options.draft_recognizer;
  std::error_code ignored;
  return std::filesystem::is_directory(recognizer / "draft", ignored) ? recognizer / "draft" : "";
}

}  // namespace

PageReader::PageReader(const std::filesystem::path& detector,
                       const std::filesystem::path& recognizer, const OcrOptions& options)
    : add_margin_(options.add_margin),
      min_confidence_(CheckedConfidence(options.min_confidence)),
      device_(options.load_options.device),
      threads_(options.load_options.threads),
      memory_limit_(options.load_options.memory_limit),
      budget_(memory_limit_ > 0 ? memory_limit_ / 4 * 3 : kUsualBudget),
      detector_(About("detector " + Quoted(detector),
                      [&] { return Detector(detector, options, budget_); })),
      recognizer_(About("recogniser " + Quoted(recognizer),
                        [&] { return Recognizer(recognizer, options, budget_); })) {
  if (const std::filesystem::path draft = DraftOf(recognizer, options); !draft.empty()) {
    About("draft recogniser " + Quoted(draft), [&] {
      recognizer_.SetDraft(std::make_unique<Recognizer>(
          draft, OcrOptions{.load_options = options.load_options}, budget_));
    });
  }
  if (options.classifier.empty()) return;
  About("classifier " + Quoted(options.classifier),
        [&] { classifier_.emplace(options.classifier, options, budget_); });
}

Page PageReader::Read(Picture picture, const CallLimits& limits) const {
  Sheet sheet(std::move(picture), device_);
  std::vector<Rect> marks = FindMarks(sheet.picture(), limits);
  const auto read_all = [&](LineReader& reader, int quarters) {
    return About("recognition", [&] {
      Page page{sheet.picture(), quarters,
                CutAtGutters(reader.ReadAll(), sheet.picture().bounds())};
      RereadOverflows(page, [&](const Box& ink) {
        return reader.Settled([&] { return reader.ReadInk(ink, /*is_long_shot=*/false); });
      });
      AddStrays(marks, page.picture, reader, page.lines);
      AddInitials(marks, page.picture.bounds(), reader, page.lines);
      page.DropPictures();
      CurlQuotes(page, limits);
      AddLostQuotes(page, limits);
      return page;
    });
  };
  LineReader reader = ReaderOf(sheet, FindBoxes(sheet, marks, limits), limits);
  const int quarters = About("recognition", [&] { return reader.PageQuarters(); });
  if (quarters == 0) return read_all(reader, 0);

  // A turned page is searched again once it is upright, which is how detectors see best.
  for (int turned = 0; turned < quarters; ++turned) {
    const int width = sheet.picture().width();
    for (Rect& mark : marks) mark = {mark.top, width - mark.right, mark.bottom, width - mark.left};
    sheet.Turn(Turn::kAnticlockwise);
  }
  LineReader upright = ReaderOf(sheet, FindBoxes(sheet, marks, limits), limits);
  return read_all(upright, quarters);
}

std::vector<Line> PageReader::ReadInks(const Picture& picture, std::span<const Box> inks,
                                       const CallLimits& limits) const {
  const Sheet sheet(picture, device_);
  LineReader reader = ReaderOf(sheet, {}, limits);
  return reader.Settled([&] {
    std::vector<Line> lines;
    for (const Box& ink : inks) lines.push_back(reader.ReadInk(ink, /*is_long_shot=*/false));
    return lines;
  });
}

LineReader PageReader::ReaderOf(const Sheet& sheet, std::vector<Box> boxes,
                                const CallLimits& limits) const {
  return {recognizer_, classifier_ ? &*classifier_ : nullptr, sheet, std::move(boxes), threads_,
          limits};
}

std::vector<Box> PageReader::FindBoxes(const Sheet& sheet, std::span<const Rect> marks,
                                       const CallLimits& limits) const {
  // The models miss text that fills its image, as a line that has been cut out does.
  constexpr int kTallestLine = 128;
  constexpr int kLongestLine = 1 << 15;
  const auto [shorter, longer] = std::minmax({sheet.picture().width(), sheet.picture().height()});
  const bool is_line = shorter <= kTallestLine && shorter + longer <= kLongestLine;
  return About("detection", [&] {
    return FindLines(detector_, sheet, add_margin_ && is_line ? shorter : 0, marks, threads_,
                     limits);
  });
}

}  // namespace skiff::ocr
