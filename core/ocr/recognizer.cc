#include "recognizer.h"

#include <algorithm>
#include <utility>

#include "dictionary.h"
#include "failures.h"
#include "stage.h"

namespace skiff::ocr {
namespace {

// The class that stands between characters, in connectionist temporal classification.
constexpr int64_t kBlank = 0;

// Attention takes the square of a line's length, so a longer one is read in windows that overlap.
constexpr int kWindow = 3200;
constexpr int kOverlap = 320;

// It compares a block at a time, in a loop that the compiler can vectorise.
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

}  // namespace

Recognizer::Recognizer(const std::filesystem::path& path, const OcrOptions& options)
    : model_(LoadStage(Stage::kRecognizer, path, options.load_options)) {
  const Settings settings(path);
  if (const std::string method = settings.Text("PostProcess.name");
      !method.empty() && method != "CTCLabelDecode") {
    Fail(ErrorCode::kUnimplemented, "it needs ", method, ", and Skiff has only CTCLabelDecode");
  }
  normalization_ = settings.Override({});
  constexpr int64_t kTallest = 1024;
  if (const std::vector<int> shape = settings.Sizes("RecResizeImg.image_shape", 3);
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
  alphabet_ = ReadAlphabet(options.dictionary, path, settings, classes);
}

Tensor Recognizer::Scores(const Tensor& input, const RunOptions& options) const {
  const Tensor scores = model_.Run({input}, options)[0];
  if (scores.rank() != 3 || scores.shape()[0] != 1 || scores.size() == 0) {
    RefuseResult(scores, "a recogniser's classes for each step");
  }
  return scores;
}

Recognizer::Steps Recognizer::ReadWindow(const Picture& line, int left, int width,
                                         const RunOptions& options) const {
  const Tensor scores =
      Scores(AsInput({&line, 1}, normalization_, std::max(width, least_width_), left), options);
  if (scores.shape()[2] != std::ssize(alphabet_)) RefuseResult(scores, "what it declares");
  Steps steps;
  for (auto rest = scores.values<float>(); !rest.empty(); rest = rest.subspan(alphabet_.size())) {
    const int64_t index = PositionOfLargest(rest.first(alphabet_.size()));
    steps.push_back({index, rest[index]});
  }
  return steps;
}

Recognizer::Steps Recognizer::ReadInWindows(const Picture& line, const RunOptions& options) const {
  Steps steps = ReadWindow(line, 0, kWindow, options);
  const int64_t shared = std::ssize(steps) * kOverlap / kWindow;
  for (int left = kWindow - kOverlap; left + kOverlap < line.width(); left += kWindow - kOverlap) {
    const Steps next = ReadWindow(line, left, std::min(kWindow, line.width() - left), options);
    // The windows meet near the middle of what they share, and if they can, between two characters.
    const auto before = steps.end() - std::min(shared, std::ssize(steps));
    const int64_t end = std::min(steps.end() - before, std::ssize(next));
    int64_t seam = end / 2;
    for (int64_t i = seam; i < end * 7 / 8; ++i) {
      if (before[i].index != kBlank || next[i].index != kBlank) continue;
      seam = i;
      break;
    }
    steps.erase(before + seam, steps.end());
    steps.insert(steps.end(), next.begin() + seam, next.end());
  }
  return steps;
}

TextLine Recognizer::Recognize(const Picture& line, const RunOptions& options) const {
  constexpr double kWidest = 1 << 21;
  const double width = std::clamp(1.0 * height_ * line.width() / line.height(), 1.0, kWidest);
  const int columns = static_cast<int>(width < least_width_ ? std::ceil(width) : width);
  const Picture scaled = Resized(line, columns, height_);
  const Steps steps =
      columns > kWindow ? ReadInWindows(scaled, options) : ReadWindow(scaled, 0, columns, options);

  TextLine result;
  int count = 0;
  for (int64_t previous = kBlank; const auto [index, probability] : steps) {
    if (std::exchange(previous, index) == index || index == kBlank) continue;
    result.text += alphabet_[index];
    result.confidence += probability;
    ++count;
  }
  result.confidence /= std::max(count, 1);
  return result;
}

}  // namespace skiff::ocr
