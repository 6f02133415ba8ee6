#include "models.h"

#include <functional>
#include <numeric>

#include "absl/strings/str_join.h"
#include "vision.h"

namespace skiff::ocr {

Model LoadStage(Stage stage, const std::filesystem::path& path, LoadOptions options) {
  options.keep_source = false;
  const Model model = Model::Load(path, options);
  const auto is_float = [](const TensorInfo& info) { return info.dtype == DataType::kFloat32; };
  if (model.inputs().size() != 1 || model.inputs()[0].shape.size() != 4 ||
      !is_float(model.inputs()[0]) || model.outputs().empty() || !is_float(model.outputs()[0])) {
    Fail(ErrorCode::kInvalidArgument,
         "it is no PP-OCR model, which turns float32 images into scores");
  }
  const TensorInfo& result = model.outputs()[0];
  const auto kind = static_cast<Stage>(result.shape.size());
  if (!result.has_rank || kind == stage) return model;
  Fail(ErrorCode::kInvalidArgument, "its result has rank ", result.shape.size(), ", not ",
       static_cast<int>(stage),
       kind == Stage::kDetector     ? "; it seems to be a detector"
       : kind == Stage::kRecognizer ? "; it seems to be a recogniser"
       : kind == Stage::kClassifier ? "; it seems to be a classifier"
                                    : "");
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
