#include "models.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "absl/strings/str_join.h"

namespace skiff::ocr {

Model LoadAs(Role role, const std::filesystem::path& path, LoadOptions options) {
  if (options.precision == Precision::kAutomatic) options.precision = Precision::kFast;
  const Model model = vision::LoadWithoutSource(path, options);
  const auto is_float = [](const TensorInfo& info) { return info.dtype == DataType::kFloat32; };
  if (model.inputs().size() != 1 || model.inputs()[0].shape.size() != 4 ||
      !is_float(model.inputs()[0]) || model.outputs().empty() || !is_float(model.outputs()[0])) {
    Fail(ErrorCode::kInvalidArgument,
         "it is no PP-OCR model, which turns float32 images into scores");
  }
  const TensorInfo& result = model.outputs()[0];
  const auto kind = static_cast<Role>(result.shape.size());
  if (!result.has_rank || kind == role) return model;
  Fail(ErrorCode::kInvalidArgument, "its result has rank ", result.shape.size(), ", not ",
       static_cast<int>(role),
       kind == Role::kDetector     ? "; it seems to be a detector"
       : kind == Role::kRecognizer ? "; it seems to be a recogniser"
       : kind == Role::kClassifier ? "; it seems to be a classifier"
                                   : "");
}

Setting SettingsOf(const std::filesystem::path& model) {
  return Setting::Read(vision::FolderOf(model) / "inference.yml");
}

Setting PostprocessingIn(const Setting& settings, std::string_view method) {
  Setting postprocessing = settings.Find("PostProcess");
  if (const std::string named = postprocessing["name"].Text().value_or("");
      !named.empty() && named != method) {
    Fail(ErrorCode::kUnimplemented, "it needs ", named, ", and Skiff has only ", method);
  }
  return postprocessing;
}

Normalization NormalizationIn(const Setting& settings, Normalization usual) {
  if (const std::string mode = settings.Find("DecodeImage")["img_mode"].Text().value_or("");
      !mode.empty()) {
    usual.is_bgr = mode != "RGB";
  }
  const Setting given = settings.Find("NormalizeImage");
  usual.scale = given["scale"].Number().value_or(usual.scale);
  std::ranges::copy(given["mean"].Numbers(3), usual.mean.begin());
  std::ranges::copy(given["std"].Numbers(3), usual.deviation.begin());
  if (std::ranges::min(usual.deviation) <= 0) given["std"].Refuse("above zero");
  return usual;
}

std::string_view EmbeddedDictionary(const Model& model) {
  const auto found = model.properties().find("character");
  const auto* text =
      found != model.properties().end() ? std::get_if<std::string>(&found->second) : nullptr;
  return text != nullptr ? *text : std::string_view();
}

int64_t BytesPerPixel(const Model& model, int64_t least) {
  // Fitted to PP-OCR's mobile and server models.
  constexpr int64_t kWeightsPerByte = 40'000;
  int64_t weights = 0;
  for (const TensorInfo& weight : model.parameters())
    weights += std::reduce(weight.shape.begin(), weight.shape.end(), int64_t{1}, std::multiplies());
  return least + weights / kWeightsPerByte;
}

void RefuseResult(const Tensor& result, std::string_view wanted) {
  Fail(ErrorCode::kInvalidArgument, "its result has shape [", absl::StrJoin(result.shape(), ", "),
       "], which is not ", wanted);
}

}  // namespace skiff::ocr
