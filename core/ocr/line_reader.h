#ifndef SKIFF_CORE_OCR_LINE_READER_H_
#define SKIFF_CORE_OCR_LINE_READER_H_

#include <map>
#include <vector>

#include "classifier.h"
#include "recognizer.h"

namespace skiff::ocr {

struct Line : Reading {
  // The detector's box, and that of the letters alone. Both run as the text does.
  Box outline;
  Box ink;
};

// Reads the boxes of one picture, each the way up that the recogniser is surest of.
class LineReader {
 public:
  // `classifier` may be null.
  LineReader(const Recognizer& recognizer, const Classifier* classifier, const Picture& picture,
             std::vector<Box> boxes, const CallLimits& limits);

  // By how many quarters of a turn, clockwise, the page as a whole has been turned.
  int PageQuarters();
  // A line runs to the right unless it reads clearly better another way. Empty ones are left out.
  // `threads` is as in LoadOptions.
  std::vector<Line> ReadAll(int threads);
  // Reads letters that the detector has not found, taking them to run to the right.
  Line ReadInk(const Box& ink) const;
  const CallLimits& limits() const { return limits_; }

 private:
  // Reads a box as if its text were turned by `quarters` of a turn. The result is cached.
  const Line& Read(size_t box, int quarters);
  // 0 if the page's lines run across it, and 1 if they run down or up.
  int PageAxis();
  double Vote(size_t box, int quarters);
  Line BestReading(size_t box);
  void Reconsider(Line& line) const;
  bool SeemsUpsideDown(const Line& line) const;

  const Recognizer& recognizer_;
  const Classifier* classifier_;
  const Picture& picture_;
  const CallLimits& limits_;
  std::vector<Box> boxes_;
  // Whether the first lines were read with no doubt at all.
  bool is_clean_ = false;
  // For each box, by quarters. Threads that read different boxes share nothing.
  std::vector<std::map<int, Line>> readings_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LINE_READER_H_
