#ifndef SKIFF_CORE_OCR_PAGE_READER_H_
#define SKIFF_CORE_OCR_PAGE_READER_H_

#include <filesystem>
#include <optional>
#include <span>

#include "detector.h"
#include "page.h"

namespace skiff::ocr {

// The models of OCR, and the memory that their runs share. Thread-safe.
class PageReader {
 public:
  PageReader(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
             const OcrOptions& options);

  CallLimits LimitsOf(const RunOptions& options) const {
    return {{.stop_token = options.stop_token, .deadline = options.deadline}, memory_limit_};
  }

  // The lines are in no order.
  Page Read(Picture picture, const CallLimits& limits) const;
  // Reads letters whose places are known.
  std::vector<Line> ReadInks(const Picture& picture, std::span<const Box> inks,
                             const CallLimits& limits) const;

  bool IsSureOf(const Line& line) const { return line.result().confidence >= min_confidence_; }
  bool CanSpell(std::string_view text) const { return recognizer_.CanSpell(text); }
  void ReleaseIdleMemory() const { budget_.ReleaseIdleMemory(); }

 private:
  LineReader ReaderOf(const Sheet& sheet, std::vector<Box> boxes, const CallLimits& limits) const;
  std::vector<Box> FindBoxes(const Sheet& sheet, std::span<const Rect> marks,
                             const CallLimits& limits) const;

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

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_PAGE_READER_H_
