#include "tests/tasks/toys.h"

#include <fstream>

#include "skiff/skiff.h"
#include "tests/ocr/toy.h"

namespace skiff::testing {
namespace {

constexpr const char* kClassifierSettings = R"(PreProcess:
  transform_ops:
  - ResizeImage:
      size: [32, 16]
  - NormalizeImage:
      mean: [0.0, 0.0, 0.0]
      std: [1.0, 1.0, 1.0]
      scale: 1.0/255.0
  - ToCHWImage: null
PostProcess:
  Topk:
    topk: 2
    label_list: [red, green, 蓝]
)";

constexpr const char* kDetectorSettings = R"(draw_threshold: 0.5
Preprocess:
- interp: 1
  keep_ratio: false
  target_size: [48, 64]
  type: Resize
- is_scale: true
  mean: [0, 0, 0]
  std: [1, 1, 1]
  type: NormalizeImage
- type: Permute
label_list:
- red
- green
- 蓝
)";

constexpr const char* kSegmenterSettings = R"(Deploy:
  transforms:
  - type: Resize
    target_size: [64, 48]
  - type: Normalize
    mean: [0, 0, 0]
    std: [1, 1, 1]
)";

Tensor Saturation(const Tensor& x) {
  return ops::Subtract(x, ops::Min(x, {.axis = {1}, .keepdim = true}));
}

Tensor Likelihoods(const Tensor& x) {
  return ops::Softmax(ops::Scale(ops::Mean(Saturation(x), {.axis = {2, 3}}), {.scale = 50}));
}

Tensor Boxes(const Tensor& x) {
  const Tensor marks = ops::Round(Saturation(x));
  const auto span = [&](int64_t across) {
    const Tensor line = ops::Reshape(ops::Max(marks, {.axis = {across}}), {3, -1});
    const Tensor first = ops::Cast(ops::Argmax(line), DataType::kFloat32);
    return std::pair(first, ops::Add(first, ops::Sum(line, {.axis = {1}})));
  };
  const auto [left, right] = span(2);
  const auto [top, bottom] = span(3);
  const Tensor scores = ops::Multiply(ops::Max(marks, {.axis = {0, 2, 3}}),
                                      Tensor::Of<float>({0.75, 0.625, 0.875}, {3}));
  return ops::Stack({Tensor::Of<float>({0, 1, 2}, {3}), scores, left, top, right, bottom},
                    {.axis = 1});
}

Tensor Planes(const Tensor& x) {
  return ops::Concat({ops::Min(x, {.axis = {1}, .keepdim = true}), Saturation(x)}, {.axis = 1});
}

void Write(Tensor (*function)(const Tensor&), const std::filesystem::path& settings_file,
           const char* settings) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1, 3, -1, -1});
  graph.Build({{"y", function(x)}}).Save(settings_file.parent_path() / "model");
  std::ofstream(settings_file, std::ios::binary) << settings;
}

}  // namespace

void WriteTaskToys(const std::filesystem::path& folder) {
  Write(Likelihoods, folder / "classifier/inference.yml", kClassifierSettings);
  Write(Boxes, folder / "detector/infer_cfg.yml", kDetectorSettings);
  Write(Planes, folder / "segmenter/deploy.yaml", kSegmenterSettings);
  std::ofstream(folder / "photo.bmp", std::ios::binary)
      << ToyPage(192, 96).Write("rrr", 24, 48).Write("b", 144, 24).AsBmp();
}

}  // namespace skiff::testing
