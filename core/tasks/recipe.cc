#include "recipe.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace skiff::tasks {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSettingsFiles[] = {"inference.yml", "infer_cfg.yml", "deploy.yaml",
                                          "inference_cls.yaml", "config.yaml"};

std::optional<Recipe> RecipeIn(const fs::path& file) {
  const Setting settings = Setting::Read(file);
  if (settings.is_absent()) return std::nullopt;
  const fs::path folder = file.parent_path();
  if (!settings["Preprocess"].is_absent()) return ReadPaddleDetection(settings);
  if (const Setting steps = settings["Deploy"]["transforms"]; !steps.is_absent())
    return ReadPaddleSeg(steps, /*is_from_paddlex=*/file.filename() == kSettingsFiles[0]);
  if (const Setting steps = settings["PreProcess"]["transform_ops"]; !steps.is_absent())
    return ReadPaddleClas(steps, settings["PostProcess"], folder);
  // The file that PaddleClas trains with.
  if (const Setting infer = settings["Infer"]; !infer["transforms"].is_absent())
    return ReadPaddleClas(infer["transforms"], infer["PostProcess"], folder);
  return std::nullopt;
}

std::vector<std::string> LabelsIn(const fs::path& file) {
  const std::string text = vision::ReadFile(file, /*most_megabytes=*/16);
  std::vector<std::string> labels;
  int number = 0;
  for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty()) continue;
    const size_t end = std::min(line.find_first_of(" \t"), line.size());
    size_t index = 0;
    if (!absl::SimpleAtoi(line.substr(0, end), &index) || index != labels.size()) {
      Fail(ErrorCode::kDataLoss, "line ", number, " must be the number ", labels.size(),
           " and a name, in UTF-8");
    }
    labels.emplace_back(absl::StripAsciiWhitespace(line.substr(end)));
  }
  return labels;
}

int CheckedSide(const char* name, int side) {
  constexpr int kLongest = 1 << 15;
  if (side >= 1 && side <= kLongest) return side;
  Fail(ErrorCode::kInvalidArgument, name, " is ", side, ", but must be from 1 to ", kLongest);
}

std::array<double, 3> ForChannels(const char* name, const std::vector<double>& numbers) {
  if ((numbers.size() != 1 && numbers.size() != 3) ||
      !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    Fail(ErrorCode::kInvalidArgument, name, " must be one number or three");
  }
  return {numbers.front(), numbers[numbers.size() / 2], numbers.back()};
}

void ReplaceSizes(const TransformOptions& options, std::optional<Size> size, Preparation& steps) {
  if (options.width.has_value() != options.height.has_value())
    Fail(ErrorCode::kInvalidArgument, "set both width and height, or neither");
  if (options.width)
    size = {CheckedSide("width", *options.width), CheckedSide("height", *options.height)};
  if (options.letterbox && (options.short_side || !size))
    Fail(ErrorCode::kInvalidArgument, "letterbox needs a width and a height, and no short_side");
  const Interpolation how = steps.resizes.empty() ? Interpolation::kLinear : steps.resizes[0].how;
  steps = {.resizes = {}, .crop = {}, .pads = {}, .normalization = steps.normalization};
  if (options.short_side) {
    steps.resizes = {
        {ResizeStep::ShortSideTo(CheckedSide("short_side", *options.short_side)), how}};
    steps.crop = size;
  } else if (options.letterbox) {
    steps.resizes = {{ResizeStep::Within(*size), how}};
    steps.pads = {PadStep::Letterbox(*size)};
  } else if (size) {
    steps.resizes = {{ResizeStep::To(*size), how}};
  }
}

}  // namespace

const TensorInfo& ImageInputOf(const std::vector<TensorInfo>& inputs) {
  const auto is_image = [](const TensorInfo& input) {
    return input.dtype == DataType::kFloat32 && input.shape.size() == 4 &&
           (input.shape[1] == 3 || input.shape[1] < 0);
  };
  if (std::ranges::count_if(inputs, is_image) != 1)
    Fail(ErrorCode::kInvalidArgument,
         "it does not take one image, as float32[batch, 3, height, width]");
  return *std::ranges::find_if(inputs, is_image);
}

std::optional<Recipe> Recipe::Stated(const fs::path& model,
                                     const std::map<std::string, Property>& properties) {
  // What is within the model is surely its own, which a file that shares its folder may not be.
  if (std::optional<Recipe> recipe = ReadUltralytics(properties)) return recipe;
  for (const char* name : kSettingsFiles) {
    if (std::optional<Recipe> recipe = RecipeIn(vision::FolderOf(model) / name)) return recipe;
  }
  return std::nullopt;
}

Recipe Recipe::For(const fs::path& model, const std::vector<TensorInfo>& inputs,
                   const std::map<std::string, Property>& properties,
                   const TransformOptions& options) {
  const std::vector<int64_t>& shape = ImageInputOf(inputs).shape;
  const std::optional<Recipe> stated = Stated(model, properties);
  if (!stated && options.mean.empty() && options.deviation.empty()) {
    Fail(ErrorCode::kInvalidArgument,
         "nothing says how to prepare its images: put its inference.yml, infer_cfg.yml or "
         "deploy.yaml beside it, or set the mean and deviation that it was trained with");
  }
  Recipe recipe = stated.value_or(Recipe());
  std::optional<Size> declared;
  if (std::min(shape[2], shape[3]) > 0 && std::max(shape[2], shape[3]) <= INT16_MAX)
    declared = {static_cast<int>(shape[3]), static_cast<int>(shape[2])};
  recipe.Heed(options, declared);
  return recipe;
}

void Recipe::Heed(const TaskOptions& options) {
  if (options.top_k && *options.top_k < 1)
    Fail(ErrorCode::kInvalidArgument, "top_k is ", *options.top_k, ", but must be at least 1");
  if (options.min_score && !(*options.min_score >= 0 && *options.min_score <= 1))
    Fail(ErrorCode::kInvalidArgument, "min_score is ", *options.min_score,
         ", but must be from 0 to 1");
  if (options.top_k) {
    top_k = suppression.most_kept = *options.top_k;
    suppression.most_candidates = std::max(suppression.most_candidates, *top_k);
  }
  if (options.min_score) min_score = options.min_score;
  if (!options.labels.empty()) {
    labels = options.labels;
  } else if (!label_file.empty()) {
    labels = About("the labels, which its settings say are in " + Quoted(label_file),
                   [&] { return LabelsIn(label_file); });
  }
}

void Recipe::Heed(const TransformOptions& options, std::optional<Size> declared) {
  const bool is_unstated = !task && preparation.resizes.empty();
  if (is_unstated || options.width || options.height || options.short_side || options.letterbox)
    ReplaceSizes(options, declared, preparation);
  if (options.interpolation > Interpolation::kPillowLanczos ||
      options.interpolation.value_or(Interpolation::kNearest) < Interpolation::kNearest)
    Fail(ErrorCode::kInvalidArgument, "that is no Interpolation");
  for (ResizeStep& step : preparation.resizes) step.how = options.interpolation.value_or(step.how);

  // The options are for levels from 0 to 1, whatever scale the settings have.
  Normalization& normalization = preparation.normalization;
  const double unit = is_unstated ? 1 : normalization.scale * 255;
  if (is_unstated) normalization.scale = 1.0 / 255;
  const auto replace = [&](const char* name, const std::vector<double>& given, auto& numbers) {
    if (given.empty()) return;
    numbers = ForChannels(name, given);
    for (double& number : numbers) number *= unit;
  };
  replace("mean", options.mean, normalization.mean);
  replace("deviation", options.deviation, normalization.deviation);
  if (!(std::ranges::min(normalization.deviation) > 0))
    Fail(ErrorCode::kInvalidArgument, "deviation must be above zero");
  normalization.is_bgr = options.bgr.value_or(normalization.is_bgr);
}

}  // namespace skiff::tasks
