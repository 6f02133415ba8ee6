#include "classifier.h"

#include <algorithm>

#include "settings.h"
#include "stage.h"

namespace skiff::ocr {

Classifier::Classifier(const std::filesystem::path& path, const OcrOptions& options)
    : model_(LoadStage(Stage::kClassifier, path, options.load_options)) {
  const Settings settings(path);
  // PP-OCRv5's is an ordinary image classifier.
  if (const std::vector<int> size = settings.Sizes("ResizeImage.size", 2); !size.empty()) {
    width_ = size[0];
    height_ = size[1];
    stretches_ = true;
    threshold_ = 0.5F;
    normalization_.is_bgr = false;
  }
  normalization_ = settings.Override(normalization_);
  // A model of another kind is refused now, and not at the first line.
  const Picture blank = Picture::Of({std::array<std::byte, 1>{}, 1, 1, PixelFormat::kGray});
  AreUpsideDown({&blank, 1}, {});
}

std::vector<bool> Classifier::AreUpsideDown(std::span<const Picture> lines,
                                            const RunOptions& options) const {
  std::vector<Picture> scaled;
  for (const Picture& line : lines) {
    const double width = std::ceil(1.0 * height_ * line.width() / line.height());
    scaled.push_back(
        Resized(line, stretches_ || width > width_ ? width_ : static_cast<int>(width), height_));
  }
  const Tensor result = model_.Run({AsInput(scaled, normalization_, width_)}, options)[0];
  if (result.size() != 2 * std::ssize(lines))
    RefuseResult(result, "the odds of upright and upside down");
  std::vector<bool> answers(lines.size());
  for (size_t i = 0; i < lines.size(); ++i)
    answers[i] = result.values<float>()[2 * i + 1] > threshold_;
  return answers;
}

}  // namespace skiff::ocr
