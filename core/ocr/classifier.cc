#include "classifier.h"

#include <algorithm>

#include "models.h"
#include "vision.h"

namespace skiff::ocr {

Classifier::Classifier(const std::filesystem::path& path, const OcrOptions& options, Budget& budget)
    : model_(LoadAs(Role::kClassifier, path, options.load_options)),
      budget_(budget),
      account_(budget.Open(model_)),
      bytes_per_pixel_(BytesPerPixel(model_, /*least=*/100)) {
  const Setting settings = SettingsOf(path);
  // PP-OCRv5's is an ordinary image classifier.
  if (const std::vector<int> size = settings.Find("ResizeImage")["size"].Sizes(2); !size.empty()) {
    width_ = size[0];
    height_ = size[1];
    stretches_ = true;
    threshold_ = 0.5F;
    normalization_.is_bgr = false;
  }
  normalization_ = NormalizationIn(settings, normalization_);
  // A model of another kind is refused now, and not at the first line.
  const std::array<std::byte, 1> pixel = {};
  IsUpsideDown(Picture::Of({pixel, 1, 1, PixelFormat::kGray}, {}), {{}, {1, 0}, 1, 1}, {});

  if (options.load_options.device == Place()) return;
  on_card_.emplace(
      model_, options.load_options, CardModel::Parts::kBoxes, normalization_,
      [](const Tensor&, const Tensor& result) { return std::vector{result}; }, bytes_per_pixel_,
      budget);
}

std::pair<Box, int> Classifier::Shown(const Box& line) const {
  // A long line would be squeezed past reading, so only its middle is shown.
  Box shown = line;
  shown.length = std::min(line.length, 1.5 * line.height * width_ / height_);
  const double width = std::min(std::ceil(height_ * shown.length / shown.height), 1.0 * width_);
  return {shown, stretches_ ? width_ : static_cast<int>(width)};
}

bool Classifier::SaysUpsideDown(const Tensor& result) const {
  if (result.size() != 2) RefuseResult(result, "the odds of upright and upside down");
  return result.values<float>()[1] > threshold_;
}

bool Classifier::IsUpsideDown(const Picture& picture, const Box& line,
                              const CallLimits& limits) const {
  const Budget::Lease lease(budget_, account_, bytes_per_pixel_ * width_ * height_, limits);
  const auto [shown, columns] = Shown(line);
  const Tensor input = AsInput(Cut(picture, shown, columns, height_), normalization_, width_);
  return SaysUpsideDown(model_.Run({input}, limits.run)[0]);
}

std::vector<bool> Classifier::AreUpsideDownOnCard(const Sheet& sheet, std::span<const Box> lines,
                                                  const CallLimits& limits) const {
  std::vector<CardModel::Part> parts;
  for (const Box& line : lines) {
    const auto [shown, columns] = Shown(line);
    parts.push_back({SamplingOf(shown, columns, height_), width_, height_});
  }
  std::vector<bool> verdicts;
  for (const CardModel::Answer& answer : on_card_->Run(sheet, parts, limits))
    verdicts.push_back(SaysUpsideDown(answer[0]));
  return verdicts;
}

}  // namespace skiff::ocr
