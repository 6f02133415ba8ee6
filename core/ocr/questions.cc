#include "questions.h"

#include <vector>

namespace skiff::ocr {
namespace {

// `answer` takes the open questions, and gives an answer for each. Returns whether there were any.
template <class Question, class Answer>
bool AnswerOpen(std::map<Question, std::optional<Answer>>& questions, const auto& answer) {
  std::vector<Question> open;
  for (const auto& [question, known] : questions) {
    if (!known) open.push_back(question);
  }
  if (open.empty()) return false;
  const std::vector<Answer> answers = answer(open);
  for (size_t i = 0; i < open.size(); ++i) questions[open[i]] = answers[i];
  return true;
}

}  // namespace

Reading Questions::Read(const Showing& line) {
  if (!are_put_off()) return recognizer_.Read(sheet_.picture(), line, limits_);
  const std::scoped_lock lock(mutex_);
  return readings_[line].value_or(Reading());
}

bool Questions::SeemsUpsideDown(const Box& line) {
  if (classifier_ == nullptr) return false;
  if (!are_put_off()) return classifier_->IsUpsideDown(sheet_.picture(), line, limits_);
  const std::scoped_lock lock(mutex_);
  return turns_[line].value_or(false);
}

bool Questions::AnswerAll() {
  const bool has_read = AnswerOpen(
      readings_, [&](const auto& lines) { return recognizer_.ReadOnCard(sheet_, lines, limits_); });
  const bool has_turned = AnswerOpen(turns_, [&](const auto& lines) {
    return classifier_->AreUpsideDownOnCard(sheet_, lines, limits_);
  });
  return has_read || has_turned;
}

}  // namespace skiff::ocr
