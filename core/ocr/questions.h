#ifndef SKIFF_CORE_OCR_QUESTIONS_H_
#define SKIFF_CORE_OCR_QUESTIONS_H_

#include <map>
#include <mutex>
#include <optional>

#include "classifier.h"
#include "recognizer.h"

namespace skiff::ocr {

// Asks the models about the lines of one sheet. A CPU answers each question at once.
//
// A GPU is quick only if it is asked a lot at a time. There, a new question is noted and gets an
// answer that says nothing. The caller goes on as far as it can, calls AnswerAll, and starts again.
class Questions {
 public:
  // `classifier` may be null.
  Questions(const Recognizer& recognizer, const Classifier* classifier, const Sheet& sheet,
            const CallLimits& limits)
      : recognizer_(recognizer), classifier_(classifier), sheet_(sheet), limits_(limits) {}

  bool are_put_off() const { return recognizer_.is_on_card(); }

  // Several threads may call these two at once.
  Reading Read(const Showing& line);
  bool SeemsUpsideDown(const Box& line);

  // Returns whether any question was waiting.
  bool AnswerAll();

 private:
  const Recognizer& recognizer_;
  const Classifier* classifier_;
  const Sheet& sheet_;
  const CallLimits& limits_;

  std::mutex mutex_;
  std::map<Showing, std::optional<Reading>> readings_;
  std::map<Box, std::optional<bool>> turns_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_QUESTIONS_H_
