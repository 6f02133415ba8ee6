#include "task_model.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/api/class_count.h"
#include "core/vision/load_model.h"
#include "skiff/inspect.h"

namespace skiff {
namespace tasks {
namespace {

// PaddleDetection's names for what a model may want to know of its image.
constexpr std::string_view kResizedSize = "im_shape";
constexpr std::string_view kScale = "scale_factor";

const char* UserOf(Task task) {
  return task == Task::kClassification ? "Classifier"
         : task == Task::kDetection    ? "Detector"
                                       : "Segmenter";
}

}  // namespace

TaskModel::TaskModel(const std::filesystem::path& path, Task task, const TaskOptions& options)
    : model_(vision::LoadWithoutSource(path, options.load_options)),
      recipe_(About(Quoted(path),
                    [&] {
                      return Recipe::For(path, model_.inputs(), model_.properties(),
                                         options.transform);
                    })),
      memory_limit_(options.load_options.memory_limit) {
  if (recipe_.task.value_or(task) != task) {
    Fail(ErrorCode::kInvalidArgument, Quoted(path), ": its settings are those of a ",
         UserOf(*recipe_.task), ", not of a ", UserOf(task));
  }
  recipe_.Heed(options);
  // Labels may leave out the background.
  if (const auto classes = ClassCountOf(model_);
      classes && *classes != std::ssize(recipe_.labels) + 1)
    About(Quoted(path), [&] { CheckClassCount(*classes); });
  for (const TensorInfo& input : model_.inputs()) {
    if (&input == &ImageInputOf(model_.inputs()) || input.name == kResizedSize ||
        input.name == kScale)
      continue;
    Fail(ErrorCode::kUnimplemented, Quoted(path), ": Skiff does not know what to give its input '",
         input.name, "'; run it as a Model, with a Transform");
  }
}

std::string TaskModel::LabelOf(int64_t index) const {
  return index >= 0 && index < std::ssize(recipe_.labels) ? recipe_.labels[index]
                                                          : absl::StrCat(index);
}

void TaskModel::CheckClassCount(int64_t classes) const {
  if (recipe_.labels.empty() || std::ssize(recipe_.labels) == classes) return;
  Fail(ErrorCode::kInvalidArgument, "the model has ", classes,
       " classes, but there are labels for ", recipe_.labels.size(),
       "; give the labels that it was trained with");
}

bool TaskModel::undoes_resizing() const {
  return std::ranges::count(model_.inputs(), kScale, &TensorInfo::name) > 0;
}

Inputs TaskModel::InputsOf(const Prepared& prepared) const {
  const auto pair = [](double down, double across) {
    return Tensor::Of({static_cast<float>(down), static_cast<float>(across)}, {1, 2});
  };
  Inputs inputs;
  for (const TensorInfo& input : model_.inputs()) {
    inputs.Add(input.name == kResizedSize ? pair(prepared.resized.height, prepared.resized.width)
               : input.name == kScale     ? pair(prepared.scale.y, prepared.scale.x)
                                          : prepared.input);
  }
  return inputs;
}

void RefuseResults(const Outputs& results, std::string_view wanted) {
  const auto describe = [](std::string* text, const Tensor& result) {
    absl::StrAppend(text, NameOf(result.dtype()), "[", absl::StrJoin(result.shape(), ", "), "]");
  };
  Fail(ErrorCode::kInvalidArgument, "the model gives ", absl::StrJoin(results, ", ", describe),
       ", which is not ", wanted);
}

}  // namespace tasks

Task TaskOf(const std::filesystem::path& model) {
  const ModelSummary summary = Inspect(model);
  return vision::About(vision::Quoted(model), [&] {
    tasks::ImageInputOf(summary.inputs);
    if (const auto recipe = tasks::Recipe::Stated(model, summary.properties)) return *recipe->task;
    if (summary.outputs.size() != 1 || summary.inputs.size() > 1) return Task::kDetection;
    const TensorInfo& result = summary.outputs[0];
    if (result.shape.size() >= 2 && std::all_of(result.shape.begin() + 2, result.shape.end(),
                                                [](int64_t n) { return n == 1; })) {
      return Task::kClassification;
    }
    const bool is_boxes = result.shape.size() == 3 && result.dtype == DataType::kFloat32;
    return is_boxes ? Task::kDetection : Task::kSegmentation;
  });
}

}  // namespace skiff
