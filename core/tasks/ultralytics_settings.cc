// The metadata of an ONNX file that Ultralytics has exported. Its values are Python's literals.
#include <algorithm>

#include "recipe.h"

namespace skiff::tasks {

std::optional<Recipe> ReadUltralytics(const std::map<std::string, Property>& properties) {
  const auto value_of = [&](const std::string& key) {
    const auto found = properties.find(key);
    const auto* text =
        found != properties.end() ? std::get_if<std::string>(&found->second) : nullptr;
    return Setting::Parse(text != nullptr ? *text : "", absl::StrCat("the metadata '", key, "'"));
  };
  if (!properties.contains("names") || !properties.contains("imgsz")) return std::nullopt;

  Recipe recipe;
  for (const auto& [number, name] : value_of("names").Entries()) {
    if (number != absl::StrCat(recipe.labels.size())) name.Refuse("the next class in order");
    recipe.labels.push_back(name.Text().value_or(""));
  }
  const Setting sizes = value_of("imgsz");
  if (sizes.is_absent()) sizes.Refuse("a height and a width");
  const std::vector<int> sides = sizes.Sizes(sizes.Texts().size() == 1 ? 1 : 2);
  const Size size{sides.back(), sides.front()};
  Preparation& steps = recipe.preparation;
  steps.normalization.scale = 1.0 / 255;

  const std::string task = value_of("task").Text().value_or("detect");
  if (task == "classify") {
    recipe.task = Task::kClassification;
    // torchvision rounds the longer side down.
    const auto rule = [side = std::max(size.width, size.height)](Size from) {
      const int64_t shorter = std::min(from.width, from.height);
      const auto scaled = [&](int64_t one) {
        return static_cast<int>(std::min<int64_t>(side * one / shorter, 1 << 29));
      };
      return Size{scaled(from.width), scaled(from.height)};
    };
    steps.resizes = {{rule, Interpolation::kPillowLinear}};
    steps.crop = size;
    return recipe;
  }
  // The other two give boxes as a detector does, with more numbers after them.
  if (task != "detect" && task != "segment" && task != "pose")
    value_of("task").RefuseAsUnknown(absl::StrCat("the task '", task, "'"));
  recipe.task = Task::kDetection;
  steps.resizes = {{ResizeStep::Within(size)}};
  steps.pads = {PadStep::Letterbox(size)};
  recipe.min_score = 0.25;
  recipe.suppression = {.most_overlap = 0.7, .most_candidates = 30'000, .most_kept = 300};
  recipe.has_class_last = true;
  return recipe;
}

}  // namespace skiff::tasks
