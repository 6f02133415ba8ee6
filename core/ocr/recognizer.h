#ifndef SKIFF_CORE_OCR_RECOGNIZER_H_
#define SKIFF_CORE_OCR_RECOGNIZER_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "skiff/ocr.h"
#include "steps.h"
#include "vision.h"

namespace skiff::ocr {

struct Word {
  std::string text;
  double confidence;
  // Its ends are those of its letters, but its height may be that of the line with its margin.
  Box box;
};

struct Transcript {
  // One with those words, which are from left to right.
  static Transcript Of(std::vector<Word> words);

  // The characters from left to right, whichever way their script is read.
  std::string text;
  // The mean probability of its characters, and their number, both without spaces.
  double confidence = 0;
  int characters = 0;
  std::vector<Word> words = {};
};

// The page's layout is decided by what the recogniser reads when it is free, since only then does
// its confidence tell text from what is upside down, or no text.
struct Reading : Transcript {
  // What the caller is given.
  const Transcript& result() const { return restricted ? *restricted : *this; }

  // The same line in only OcrOptions::allowed_characters, if there are any.
  std::optional<Transcript> restricted = {};
};

// A line, as it is to be shown to the model: at `stretch` times its width.
struct Showing {
  auto operator<=>(const Showing&) const = default;

  Box line;
  double stretch = 1;
  // It is more likely dirt than text, so it is blank if a draft can make nothing of it.
  bool is_long_shot = false;
};

// Reads lines. What the model is shown of one never depends on the others.
class Recognizer {
 public:
  Recognizer(const std::filesystem::path& path, const OcrOptions& options, Budget& budget);

  // From now on that model reads each line first, and this one only the places that it doubts.
  void SetDraft(std::unique_ptr<Recognizer> draft);

  bool is_on_card() const { return on_card_.has_value(); }
  // Whether its dictionary has every character of the text.
  bool CanSpell(std::string_view text) const;

  // A CPU gains nothing from batches, and would lose time to their padding.
  Reading Read(const Picture& picture, const Showing& showing, const CallLimits& limits) const;
  // Each line is padded to the next of a few widths, and those of one width are a batch.
  std::vector<Reading> ReadOnCard(const Sheet& sheet, std::span<const Showing> showings,
                                  const CallLimits& limits) const;

 private:
  // A part of a line, and the columns that it has in the whole.
  struct Window {
    Box part;
    Span columns;
  };
  // What has been read of a line so far.
  struct Trace {
    Box line;
    Steps steps = {};
    std::vector<bool> inked = {};
  };

  int WidthOf(const Showing& showing) const;
  std::vector<Window> WindowsOf(const Showing& showing, Span columns) const;
  // Reads those columns of the line, padded to at least `least_width`.
  Trace Look(const Picture& picture, const Showing& showing, Span columns, int least_width,
             const CallLimits& limits) const;
  // The least width at which a whole line is shown where there is a draft. Cells and specks would
  // otherwise be mostly padding.
  int Padded(int width) const;
  // The draft's look at the whole line, in this model's classes.
  Trace Draft(const Picture& picture, const Showing& showing, const CallLimits& limits) const;
  // Returns false where the whole line is better read again.
  bool AmendDraft(Trace& trace, const Picture& picture, const Showing& showing,
                  const CallLimits& limits) const;
  Tensor Scores(const Tensor& input, const RunOptions& options) const;
  // The model was shown the window in `shown` columns.
  void Add(const Window& window, int shown, Steps steps, const std::vector<uint8_t>& contrasts,
           Trace& trace) const;
  Transcript Spell(const Trace& trace, Guess Step::* guess) const;
  Reading Finish(const Trace& trace) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  Normalization normalization_;
  int height_ = 48;
  int least_width_ = 320;
  int window_;
  int64_t bytes_per_column_;
  std::vector<std::string> alphabet_;
  StepMaker step_maker_;
  std::optional<CardModel> on_card_;
  std::unique_ptr<const Recognizer> draft_;
  // This model's class for each of the draft's, or the blank where it has none.
  std::vector<int64_t> classes_of_draft_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RECOGNIZER_H_
