#include "recognizer.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "dictionary.h"
#include "doubts.h"
#include "ink.h"
#include "models.h"
#include "script.h"
#include "spacing.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// Memory grows with a line's length, and attention with its square, so a long line is read in
// windows that overlap. All of these are whole steps.
constexpr int64_t kWidestWindow = 2400;
constexpr int64_t kNarrowestWindow = 640;
constexpr int kOverlap = 192;
constexpr int kWholeSteps = 32;

// Four widths to each power of two, so a tenth of a batch is padding.
int BatchWidthFor(int width) {
  const int step = std::max<int>(std::bit_floor(static_cast<unsigned>(width)) / 4, kWholeSteps);
  return (width + step - 1) / step * step;
}

// Two windows meet near the middle of what they share, and if they can, between two characters.
void Splice(Steps& steps, const Steps& next) {
  const auto before = std::ranges::lower_bound(steps, next.front().column, {}, &Step::column);
  const int64_t shared = std::min(steps.end() - before, std::ssize(next));
  int64_t seam = shared / 2;
  for (int64_t i = shared * 3 / 8; i < shared * 3 / 4; ++i) {
    if (before[i].free.likeliest != kBlank || next[i].free.likeliest != kBlank) continue;
    seam = i;
    break;
  }
  steps.erase(before + seam, steps.end());
  steps.insert(steps.end(), next.begin() + seam, next.end());
}

}  // namespace

Transcript Transcript::Of(std::vector<Word> words) {
  Transcript whole;
  for (const Word& word : words) {
    absl::StrAppend(&whole.text, whole.text.empty() ? "" : " ", word.text);
    const auto characters = static_cast<int>(CodePointsOf(word.text).size());
    whole.confidence += word.confidence * characters;
    whole.characters += characters;
  }
  whole.confidence /= std::max(whole.characters, 1);
  whole.words = std::move(words);
  return whole;
}

Recognizer::Recognizer(const std::filesystem::path& path, const OcrOptions& options, Budget& budget)
    : model_(LoadAs(Role::kRecognizer, path, options.load_options)),
      budget_(budget),
      account_(budget.Open(model_)) {
  const Setting settings = SettingsOf(path);
  const Setting postprocessing = PostprocessingIn(settings, "CTCLabelDecode");
  normalization_ = NormalizationIn(settings, {});
  constexpr int64_t kTallest = 1024;
  if (const std::vector<int> shape = settings.Find("RecResizeImg")["image_shape"].Sizes(3);
      !shape.empty()) {
    height_ = shape[1];
    least_width_ = shape[2];
  } else if (const int64_t declared = model_.inputs()[0].shape[2];
             declared > 0 && declared <= kTallest) {
    height_ = static_cast<int>(declared);
  }
  const std::vector<int64_t>& declared = model_.outputs()[0].shape;
  int64_t classes = declared.empty() ? -1 : declared.back();
  if (classes <= 0) {
    const Tensor scores =
        Scores(Tensor::Allocate(DataType::kFloat32, {1, 3, height_, least_width_}), {});
    classes = scores.shape()[2];
  }
  alphabet_ = ReadAlphabet(options.dictionary, path, postprocessing["character_dict"].Texts(),
                           EmbeddedDictionary(model_), classes);
  for (int64_t i = 0; i < classes; ++i) {
    if (alphabet_[i] == " ") step_maker_.spaces.push_back(i);
  }
  if (!options.allowed_characters.empty()) {
    step_maker_.allowed = About(
        "allowed_characters", [&] { return ClassesWithin(alphabet_, options.allowed_characters); });
  }
  // A step of eight columns has a float for each class, and a run holds about three copies.
  bytes_per_column_ = height_ * BytesPerPixel(model_, /*least=*/140) + classes * 3 / 2;
  window_ =
      static_cast<int>(std::clamp(budget.bytes() / bytes_per_column_ / kWholeSteps * kWholeSteps,
                                  kNarrowestWindow, kWidestWindow));

  if (options.load_options.device == Place()) return;
  const auto last_steps = [&](const Tensor& input, const Tensor& scores) {
    std::vector<Tensor> results = step_maker_.Summarise(scores);
    results.insert(results.begin(), ColumnContrasts(input, height_, normalization_));
    return results;
  };
  on_card_.emplace(model_, options.load_options, CardModel::Parts::kBoxes, normalization_,
                   last_steps, bytes_per_column_ / height_, budget);
}

void Recognizer::SetDraft(std::unique_ptr<Recognizer> draft) {
  if (draft->height_ != height_) {
    Fail(ErrorCode::kInvalidArgument, "it takes lines that are ", draft->height_,
         " pixels tall, and the recogniser ", height_);
  }
  absl::flat_hash_map<std::string_view, int64_t> classes;
  for (int64_t i = 0; i < std::ssize(alphabet_); ++i) classes.emplace(alphabet_[i], i);
  for (const std::string& character : draft->alphabet_)
    classes_of_draft_.push_back(classes[character]);
  // Whether a quote is curly is left to its ink.
  for (const std::string_view quotes : {"\"“”", "'‘’"}) {
    std::vector<int64_t>& set = draft->step_maker_.look_alikes.emplace_back();
    for (int64_t i = 0; const std::string& character : draft->alphabet_) {
      if (!character.empty() && quotes.find(character) != std::string_view::npos) set.push_back(i);
      ++i;
    }
  }
  draft_ = std::move(draft);
}

bool Recognizer::CanSpell(std::string_view text) const {
  return std::ranges::all_of(CodePointsOf(text), [&](char32_t character) {
    return character == ' ' ||
           std::ranges::find(alphabet_, Utf8Of({&character, 1})) != alphabet_.end();
  });
}

Tensor Recognizer::Scores(const Tensor& input, const RunOptions& options) const {
  const Tensor scores = model_.Run({input}, options)[0];
  if (scores.rank() != 3 || scores.shape()[0] != 1 || scores.size() == 0) {
    RefuseResult(scores, "a recogniser's classes for each step");
  }
  return scores;
}

int Recognizer::WidthOf(const Showing& showing) const {
  constexpr double kWidest = 1 << 22;
  const Box& line = showing.line;
  return static_cast<int>(
      std::clamp(std::ceil(showing.stretch * height_ * line.length / line.height), 1.0, kWidest));
}

std::vector<Recognizer::Window> Recognizer::WindowsOf(const Showing& showing, Span columns) const {
  const Box& line = showing.line;
  const int width = WidthOf(showing);
  std::vector<Window> windows;
  for (int left = columns.begin, right = left; right < columns.end; left = right - kOverlap) {
    right = std::min(left + window_, columns.end);
    windows.push_back(
        {line.Part(line.length * left / width, line.length * right / width), {left, right}});
  }
  return windows;
}

void Recognizer::Add(const Window& window, int shown, Steps steps,
                     const std::vector<uint8_t>& contrasts, Trace& trace) const {
  const auto count = static_cast<int>(steps.size());
  const int stride = (shown + count / 2) / count;
  for (int i = 0; i < count; ++i) steps[i].column = window.columns.begin + i * stride + stride / 2;
  // A batch's padding is no part of the line.
  const int own = std::max(window.columns.size(), least_width_);
  if (shown > own) steps.resize(std::clamp((own + stride / 2) / std::max(stride, 1), 1, count));
  Splice(trace.steps, steps);
  trace.inked.resize(window.columns.begin);
  std::ranges::copy(InkedColumns(contrasts), std::back_inserter(trace.inked));
}

Transcript Recognizer::Spell(const Trace& trace, Guess Step::* guess) const {
  const Steps& steps = trace.steps;
  const auto class_of = [&](const Step& step) { return (step.*guess).likeliest; };
  const auto probability_of = [&](const Step& step) { return (step.*guess).probability; };
  std::vector<Glyph> glyphs;
  std::vector<double> probabilities;
  float space = 0;
  for (auto step = steps.begin(); step != steps.end();) {
    // A character is as many steps as give the same class.
    const auto end = std::find_if(
        step, steps.end(), [&](const Step& next) { return class_of(next) != class_of(*step); });
    const std::span<const Step> same(std::exchange(step, end), end);
    const std::string& text = alphabet_[class_of(same[0])];
    if (text == " ") {
      space = 1;
    } else if (text.empty()) {
      space =
          std::max(space, std::ranges::max(same, {}, &Step::space_probability).space_probability);
    } else {
      glyphs.push_back(
          {text, (same.front().column + same.back().column) / 2, std::exchange(space, 0)});
      probabilities.push_back(probability_of(std::ranges::max(same, {}, probability_of)));
    }
  }
  const double column_width = trace.line.length / static_cast<double>(trace.inked.size());
  std::vector<Word> words;
  for (auto& [text, own, ink] : WordsAmong(glyphs, trace.inked, height_)) {
    const double sum =
        std::reduce(probabilities.begin() + own.begin, probabilities.begin() + own.end);
    words.push_back({std::move(text), sum / own.size(),
                     trace.line.Part(ink.begin * column_width, ink.end * column_width)});
  }
  return Transcript::Of(std::move(words));
}

Reading Recognizer::Finish(const Trace& trace) const {
  Reading reading{Spell(trace, &Step::free), std::nullopt};
  if (!step_maker_.allowed.empty()) reading.restricted = Spell(trace, &Step::restricted);
  return reading;
}

Recognizer::Trace Recognizer::Look(const Picture& picture, const Showing& showing, Span columns,
                                   int least_width, const CallLimits& limits) const {
  Trace trace{showing.line};
  for (const Window& window : WindowsOf(showing, columns)) {
    const int shown = std::max(window.columns.size(), least_width);
    const Budget::Lease lease(budget_, account_, shown * bytes_per_column_, limits);
    const Picture cut = Cut(picture, window.part, window.columns.size(), height_);
    const Tensor scores = Scores(AsInput(cut, normalization_, shown), limits.run);
    if (scores.shape()[2] != std::ssize(alphabet_)) RefuseResult(scores, "what it declares");
    Add(window, shown, step_maker_.Of(scores), ColumnContrasts(cut), trace);
  }
  return trace;
}

int Recognizer::Padded(int width) const { return std::min(width + 2 * height_, least_width_); }

Recognizer::Trace Recognizer::Draft(const Picture& picture, const Showing& showing,
                                    const CallLimits& limits) const {
  const int width = WidthOf(showing);
  Trace trace = draft_->Look(picture, showing, {0, width}, Padded(width), limits);
  for (Step& step : trace.steps) {
    const int64_t own = classes_of_draft_[step.free.likeliest];
    const bool is_lost = own == kBlank && step.free.likeliest != kBlank;
    step.free = {own, is_lost ? 0 : step.free.probability};
  }
  return trace;
}

bool Recognizer::AmendDraft(Trace& trace, const Picture& picture, const Showing& showing,
                            const CallLimits& limits) const {
  const int width = WidthOf(showing);
  const std::vector<Span> doubts = DoubtfulColumns(trace.steps, trace.inked, height_);
  int doubted = 0;
  for (const Span columns : doubts) doubted += columns.size();
  if (4 * doubted > 3 * width) return false;
  for (const Span columns : doubts) {
    // Models are used to some padding after a line's end.
    const int shown = columns.size() + (columns.end == width ? height_ : 0);
    if (!Amend(trace.steps, Look(picture, showing, columns, shown, limits).steps, columns, width,
               height_))
      return false;
  }
  return true;
}

Reading Recognizer::Read(const Picture& picture, const Showing& showing,
                         const CallLimits& limits) const {
  const int width = WidthOf(showing);
  if (draft_ == nullptr) return Finish(Look(picture, showing, {0, width}, least_width_, limits));
  Trace trace = Draft(picture, showing, limits);
  constexpr double kLeastHope = 0.65;
  if (showing.is_long_shot && Finish(trace).confidence < kLeastHope) return {};
  if (AmendDraft(trace, picture, showing, limits)) return Finish(trace);
  return Finish(Look(picture, showing, {0, width}, Padded(width), limits));
}

std::vector<Reading> Recognizer::ReadOnCard(const Sheet& sheet, std::span<const Showing> showings,
                                            const CallLimits& limits) const {
  std::vector<std::vector<Window>> lines;
  std::vector<CardModel::Part> parts;
  for (const Showing& showing : showings) {
    for (const auto& [part, columns] :
         lines.emplace_back(WindowsOf(showing, {0, WidthOf(showing)}))) {
      const int padded = std::min(BatchWidthFor(columns.size()), window_);
      parts.push_back({SamplingOf(part, columns.size(), height_),
                       columns.size() > least_width_ ? padded : least_width_, height_});
    }
  }
  const std::vector<CardModel::Answer> answers = on_card_->Run(sheet, parts, limits);
  const auto is_unknown = [&](const Step& step) {
    return step.free.likeliest >= std::ssize(alphabet_);
  };
  std::vector<Reading> readings;
  for (size_t part = 0; const std::vector<Window>& windows : lines) {
    Trace trace{showings[readings.size()].line};
    for (const Window& window : windows) {
      std::vector<uint8_t> contrasts = answers[part][0].ToVector<uint8_t>();
      contrasts.resize(window.columns.size());
      Steps steps = step_maker_.Of(answers[part], 1);
      if (steps.empty() || std::ranges::any_of(steps, is_unknown))
        Fail(ErrorCode::kInvalidArgument, "its result is not what it declares");
      Add(window, parts[part++].width, std::move(steps), contrasts, trace);
    }
    readings.push_back(Finish(trace));
  }
  return readings;
}

}  // namespace skiff::ocr
