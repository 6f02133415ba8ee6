// What the three models of the pipeline have in common.
#ifndef SKIFF_CORE_OCR_MODELS_H_
#define SKIFF_CORE_OCR_MODELS_H_

#include <filesystem>
#include <string_view>

#include "skiff/model.h"

namespace skiff::ocr {

// Each is the rank of such a model's result.
enum class Stage { kClassifier = 2, kRecognizer = 3, kDetector = 4 };

// Throws unless the model takes a batch of colour images, and gives what that stage does.
Model LoadStage(Stage stage, const std::filesystem::path& path, LoadOptions options);

// Roughly, the working memory that a run takes for each pixel of its input, beyond the `least` of
// the narrowest model of its kind. Wider layers show in both this and the number of weights.
int64_t BytesPerPixel(const Model& model, int64_t least);

// Throws that a run's result is not the `wanted` one.
[[noreturn]] void RefuseResult(const Tensor& result, std::string_view wanted);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_MODELS_H_
