// What the three models of OCR have in common.
#ifndef SKIFF_CORE_OCR_MODELS_H_
#define SKIFF_CORE_OCR_MODELS_H_

#include <filesystem>
#include <string_view>

#include "skiff/model.h"
#include "vision.h"

namespace skiff::ocr {

// What a model is for. Each number is the rank of such a model's result.
enum class Role { kClassifier = 2, kRecognizer = 3, kDetector = 4 };

// Throws unless the model takes a batch of colour images, and gives a result that suits its role.
Model LoadAs(Role role, const std::filesystem::path& path, LoadOptions options);

// The inference.yml beside a model, which is absent if there is none.
Setting SettingsOf(const std::filesystem::path& model);

// The settings of the model's postprocessing. Throws if they name another method than `method`.
Setting PostprocessingIn(const Setting& settings, std::string_view method);

// `usual`, with whatever the settings say instead.
Normalization NormalizationIn(const Setting& settings, Normalization usual);

// The dictionary that RapidOCR's converter puts in an ONNX file, or nothing.
std::string_view EmbeddedDictionary(const Model& model);

// Roughly, the working memory that a run takes for each pixel of its input, beyond the `least` of
// the narrowest model of its kind. Wider layers show in both this and the number of weights.
int64_t BytesPerPixel(const Model& model, int64_t least);

// Throws that a run's result is not the `wanted` one.
[[noreturn]] void RefuseResult(const Tensor& result, std::string_view wanted);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_MODELS_H_
