#include "recognizer.h"

#include <algorithm>
#include <utility>

#include "dictionary.h"
#include "ink.h"
#include "models.h"
#include "spacing.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// The class that stands between characters, in connectionist temporal classification.
constexpr int64_t kBlank = 0;

// Memory grows with a line's length, and attention with its square, so a long line is read in
// windows that overlap. All of these are whole steps.
constexpr int64_t kWidestWindow = 2400;
constexpr int64_t kNarrowestWindow = 640;
constexpr int kOverlap = 192;
constexpr int kWholeSteps = 32;

// Values are compared a block at a time, in a loop that the compiler can vectorise.
int64_t PositionOfLargest(std::span<const float> values) {
  constexpr size_t kBlock = 256;
  size_t best = 0;
  for (size_t start = 0; start < values.size(); start += kBlock) {
    const std::span<const float> block =
        values.subspan(start, std::min(kBlock, values.size() - start));
    int larger = 0;
    for (const float value : block) larger += value > values[best] ? 1 : 0;
    if (larger > 0) best = start + (std::ranges::max_element(block) - block.begin());
  }
  return static_cast<int64_t>(best);
}

// Where RapidOCR's converter puts it in an ONNX file.
std::string_view EmbeddedDictionary(const Model& model) {
  const auto found = model.properties().find("character");
  const auto* text =
      found != model.properties().end() ? std::get_if<std::string>(&found->second) : nullptr;
  return text != nullptr ? *text : std::string_view();
}

}  // namespace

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
    if (alphabet_[i] == " ") spaces_.push_back(i);
  }
  if (!options.allowed_characters.empty()) {
    allowed_ = About("allowed_characters",
                     [&] { return ClassesWithin(alphabet_, options.allowed_characters); });
  }
  // A step of eight columns has a float for each class, and a run holds about three copies.
  bytes_per_column_ = height_ * BytesPerPixel(model_, /*least=*/140) + classes * 3 / 2;
  window_ =
      static_cast<int>(std::clamp(budget.bytes() / bytes_per_column_ / kWholeSteps * kWholeSteps,
                                  kNarrowestWindow, kWidestWindow));
}

Tensor Recognizer::Scores(const Tensor& input, const RunOptions& options) const {
  const Tensor scores = model_.Run({input}, options)[0];
  if (scores.rank() != 3 || scores.shape()[0] != 1 || scores.size() == 0) {
    RefuseResult(scores, "a recogniser's classes for each step");
  }
  return scores;
}

// Its probability is conditional on the class being an allowed one.
Recognizer::Guess Recognizer::GuessAmongAllowed(std::span<const float> classes) const {
  int64_t likeliest = kBlank;
  float total = 0;
  for (const int64_t one : allowed_) {
    total += classes[one];
    if (classes[one] > classes[likeliest]) likeliest = one;
  }
  return {likeliest, total > 0 ? classes[likeliest] / total : 0};
}

Recognizer::Steps Recognizer::ReadWindow(const Picture& window, int left,
                                         const RunOptions& options) const {
  const int width = std::max(window.width(), least_width_);
  const Tensor scores = Scores(AsInput(window, normalization_, width), options);
  if (scores.shape()[2] != std::ssize(alphabet_)) RefuseResult(scores, "what it declares");
  const int64_t count = scores.shape()[1];
  const int64_t stride = (width + count / 2) / count;
  Steps steps;
  for (int64_t i = 0; i < count; ++i) {
    const auto classes = scores.values<float>().subspan(i * alphabet_.size(), alphabet_.size());
    const int64_t likeliest = PositionOfLargest(classes);
    Step& step = steps.emplace_back(left + static_cast<int>(i * stride + stride / 2),
                                    Guess{likeliest, classes[likeliest]});
    if (!allowed_.empty()) step.restricted = GuessAmongAllowed(classes);
    for (const int64_t space : spaces_) step.space_probability += classes[space];
  }
  return steps;
}

// Two windows meet near the middle of what they share, and if they can, between two characters.
void Recognizer::Splice(Steps& steps, const Steps& next) {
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

Transcript Recognizer::Spell(const Steps& steps, Guess Step::* guess,
                             const std::vector<bool>& inked) const {
  const auto class_of = [&](const Step& step) { return (step.*guess).likeliest; };
  const auto probability_of = [&](const Step& step) { return (step.*guess).probability; };
  std::vector<Glyph> glyphs;
  double probabilities = 0;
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
      probabilities += probability_of(std::ranges::max(same, {}, probability_of));
    }
  }
  const auto count = static_cast<int>(glyphs.size());
  return {SpacedText(glyphs, inked, height_), probabilities / std::max(count, 1), count};
}

Reading Recognizer::Read(const Picture& picture, const Box& line, double stretch,
                         const CallLimits& limits) const {
  constexpr double kWidest = 1 << 22;
  const auto width = static_cast<int>(
      std::clamp(std::ceil(stretch * height_ * line.length / line.height), 1.0, kWidest));
  Steps steps;
  std::vector<bool> inked;
  for (int left = 0, right = 0; right < width; left = right - kOverlap) {
    right = std::min(left + window_, width);
    const Budget::Lease lease(budget_, account_,
                              std::max(right - left, least_width_) * bytes_per_column_, limits);
    const Box part = line.Part(line.length * left / width, line.length * right / width);
    const Picture window = Cut(picture, part, right - left, height_);
    Splice(steps, ReadWindow(window, left, limits.run));
    inked.resize(left);
    std::ranges::copy(InkedColumns(window), std::back_inserter(inked));
  }
  Reading reading{Spell(steps, &Step::free, inked), std::nullopt};
  if (!allowed_.empty()) reading.restricted = Spell(steps, &Step::restricted, inked);
  return reading;
}

}  // namespace skiff::ocr
