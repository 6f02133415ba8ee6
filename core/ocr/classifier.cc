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
}

bool Classifier::IsUpsideDown(const Picture& picture, const Box& line,
                              const CallLimits& limits) const {
  const Budget::Lease lease(budget_, account_, bytes_per_pixel_ * width_ * height_, limits);
  // A long line would be squeezed past reading, so only its middle is shown.
  Box shown = line;
  shown.length = std::min(line.length, 1.5 * line.height * width_ / height_);
  const double width = std::min(std::ceil(height_ * shown.length / shown.height), 1.0 * width_);
  const Picture cut = Cut(picture, shown, stretches_ ? width_ : static_cast<int>(width), height_);
  const Tensor result = model_.Run({AsInput(cut, normalization_, width_)}, limits.run)[0];
  if (result.size() != 2) RefuseResult(result, "the odds of upright and upside down");
  return result.values<float>()[1] > threshold_;
}

}  // namespace skiff::ocr
