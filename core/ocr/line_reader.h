#ifndef SKIFF_CORE_OCR_LINE_READER_H_
#define SKIFF_CORE_OCR_LINE_READER_H_

#include <map>
#include <vector>

#include "questions.h"

namespace skiff::ocr {

struct Line : Reading {
  // The detector's box, and that of the letters alone. Both run as the text does.
  Box outline;
  Box ink;
  // Whether its text came with the page, and not from the recogniser.
  bool is_given = false;
};

// Recognisers read best when letters fill about two thirds of the height.
Box WithMargin(const Box& ink);

// Reads the boxes of one picture, each the way up that the recogniser is surest of.
class LineReader {
 public:
  // `classifier` may be null, and `threads` is as in LoadOptions.
  LineReader(const Recognizer& recognizer, const Classifier* classifier, const Sheet& sheet,
             std::vector<Box> boxes, int threads, const CallLimits& limits);

  // By how many quarters of a turn, clockwise, the page as a whole has been turned.
  int PageQuarters();
  // A line runs to the right unless it reads clearly better another way. Empty ones are left out.
  std::vector<Line> ReadAll();
  // Reads letters that the detector has not found, taking them to run to the right. Call it only
  // within a job that is Settled.
  Line ReadInk(const Box& ink, bool is_long_shot);
  const CallLimits& limits() const { return limits_; }

  // What `job` gives once all its questions have answers. It may be called several times.
  template <class Job>
  auto Settled(const Job& job) {
    auto result = job();
    while (AnswerAll()) result = job();
    return result;
  }

 private:
  // What is known of a box, by the quarters of a turn that it is read at.
  struct Findings {
    std::map<int, Box> inks;
    std::map<int, Line> lines;
  };

  bool AnswerAll();
  // Where questions are put off, has each box read in the way that is always tried first.
  void ReadAllAhead();
  // Reads a box as if its text were turned by `quarters` of a turn. The result is cached.
  const Line& Read(size_t box, int quarters);
  // 0 if the page's lines run across it, and 1 if they run down or up.
  int PageAxis();
  // Whether the page is half a turn further than `quarters`.
  bool RunsBackwards(int quarters);
  double Vote(size_t box, int quarters);
  Line BestReading(size_t box);
  void Reconsider(Line& line);
  void RereadShortOfNeighbours(std::vector<Line>& lines, const GridIndex& index);
  bool SeemsUpsideDown(const Line& line);

  Questions questions_;
  const Picture& picture_;
  int threads_;
  const CallLimits& limits_;
  std::vector<Box> boxes_;
  double speck_height_;
  // Whether the first lines were read with no doubt at all.
  bool is_clean_ = false;
  // Threads that read different boxes share nothing.
  std::vector<Findings> findings_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LINE_READER_H_
