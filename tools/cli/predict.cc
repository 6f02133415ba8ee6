#include <map>

#include "absl/strings/str_format.h"
#include "skiff/task_of.h"
#include "tools/cli/draw.h"
#include "tools/cli/image_batch.h"

namespace skiff::cli {
namespace {

namespace fs = std::filesystem;

void Classify(const PredictFlags& flags, const ImageBatch& batch, const InputFiles& input_files) {
  if (!flags.batch.draw.empty()) throw UsageError("--draw has nothing to draw for a classifier");
  const Classifier classifier = Classifier::Load(flags.model, flags.options);
  batch.Run(input_files, [&](const fs::path& image, const fs::path&, ImageReport& report) {
    Json all = Json::array();
    for (const Classification& one : classifier.Classify(image)) {
      all.push_back({{"label", one.label}, {"index", one.index}, {"score", one.score}});
      report.lines.push_back(absl::StrFormat("%s\t%.3f", Harmless(one.label), one.score));
    }
    report.fields["classes"] = all;
  });
}

void Detect(const PredictFlags& flags, const ImageBatch& batch, const InputFiles& input_files) {
  const Detector detector = Detector::Load(flags.model, flags.options);
  batch.Run(input_files, [&](const fs::path& image, const fs::path& drawing, ImageReport& report) {
    const std::vector<Detection> objects = detector.Detect(image);
    Json all = Json::array();
    for (const Detection& one : objects) {
      all.push_back({{"label", one.label},
                     {"index", one.index},
                     {"score", one.score},
                     {"box", {one.left, one.top, one.right, one.bottom}}});
      report.lines.push_back(absl::StrFormat("%s\t%.3f\t%.0f,%.0f,%.0f,%.0f", Harmless(one.label),
                                             one.score, one.left, one.top, one.right, one.bottom));
    }
    report.fields["objects"] = all;
    if (objects.empty()) report.remark = "nothing was found; a lower --min-score may find more";
    if (!drawing.empty()) Draw(ReadImage(image), objects, drawing);
  });
}

void Segment(const PredictFlags& flags, const ImageBatch& batch, const InputFiles& input_files) {
  const Segmenter segmenter = Segmenter::Load(flags.model, flags.options);
  batch.Run(input_files, [&](const fs::path& image, const fs::path& drawing, ImageReport& report) {
    const Tensor mask = segmenter.Segment(image);
    // The mask as runs of one class, row after row.
    std::vector<std::pair<int32_t, int64_t>> runs;
    for (const int32_t index : mask.values<int32_t>()) {
      if (runs.empty() || runs.back().first != index) runs.emplace_back(index, 0);
      ++runs.back().second;
    }
    std::map<int32_t, int64_t> pixels;
    for (const auto& [index, count] : runs) pixels[index] += count;
    Json all = Json::array();
    for (const auto& [index, count] : pixels) {
      const std::string label = segmenter.LabelOf(index);
      all.push_back({{"label", label}, {"index", index}, {"pixels", count}});
      report.lines.push_back(
          absl::StrFormat("%s\t%.1f%%", Harmless(label), 100.0 * count / mask.size()));
    }
    report.fields["classes"] = all;
    if (flags.batch.json)
      report.fields["mask"] = {
          {"width", mask.shape()[1]}, {"height", mask.shape()[0]}, {"runs", runs}};
    if (!drawing.empty()) Draw(ReadImage(image), mask, drawing);
  });
}

}  // namespace

void Predict(const PredictFlags& flags, InputFiles input_files) {
  const ImageBatch batch(flags.batch);
  const Task task = TaskOf(flags.model);
  if (!flags.batch.draw.empty()) input_files.AddWithSettings(flags.model);
  const auto predict = task == Task::kClassification ? Classify
                       : task == Task::kDetection    ? Detect
                                                     : Segment;
  predict(flags, batch, input_files);
}

}  // namespace skiff::cli
