// The settings files of PaddleClas, PaddleDetection and PaddleSeg, which PaddleX writes too.
#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/file_system.h"
#include "recipe.h"

namespace skiff::tasks {
namespace {

using enum Interpolation;

// Reads one list of steps into a preparation.
class StepReader {
 public:
  explicit StepReader(Preparation& steps) : steps_(steps) {}

  // Starts on a step. `arguments` may have the key "type".
  void Begin(std::string name, const Setting& arguments) {
    name_ = std::move(name);
    arguments_ = arguments;
  }

  // Whether that is the step. If so, it may have no arguments but these, since none is ever
  // ignored.
  bool Is(std::string_view name, std::initializer_list<std::string_view> known) const {
    if (name != name_) return false;
    for (const auto& [key, value] : arguments_->Entries()) {
      if (key != "type" && std::ranges::count(known, key) == 0 && !value.is_absent())
        value.RefuseAsUnknown(absl::StrCat("the argument '", key, "' of the step '", name_, "'"));
    }
    return true;
  }
  [[noreturn]] void RefuseStep(const Setting& where) const {
    const bool is_for_text = absl::StrContains(name_, "DetResize") ||
                             absl::StrContains(name_, "Rec") ||
                             absl::StrContains(name_, "LabelEncode");
    where.RefuseAsUnknown(absl::StrCat("the step '", name_, "'",
                                       is_for_text ? ", which is for OCR, not for this task" : ""));
  }

  Setting operator[](std::string_view key) const { return (*arguments_)[key]; }

  // One side for a square, or two.
  std::optional<Size> SizeAt(std::string_view key, bool is_height_first = false) const {
    const Setting setting = (*this)[key];
    if (setting.is_absent()) return std::nullopt;
    const std::vector<int> sides = setting.Sizes(setting.Texts().size() == 1 ? 1 : 2);
    return is_height_first ? Size{sides.back(), sides.front()} : Size{sides.front(), sides.back()};
  }
  Size NeededSize(std::string_view key, bool is_height_first = false) const {
    if (const std::optional<Size> size = SizeAt(key, is_height_first)) return *size;
    arguments_->Refuse(absl::StrCat("a step with a ", key));
  }

  // One number for all channels, or three.
  std::array<double, 3> Channels(std::string_view key, std::array<double, 3> usual) const {
    const Setting setting = (*this)[key];
    if (setting.is_absent()) return usual;
    const std::vector<double> numbers = setting.Numbers(setting.Texts().size() == 1 ? 1 : 3);
    return {numbers.front(), numbers[numbers.size() / 2], numbers.back()};
  }

  // By name, or by OpenCV's number.
  Interpolation InterpolationAt(std::string_view key, bool is_pillow = false) const {
    struct Named {
      std::string_view number;
      std::string_view name;
      Interpolation of_opencv;
      Interpolation of_pillow;
    };
    constexpr Named kAll[] = {{"0", "nearest", kNearest, kPillowNearest},
                              {"1", "linear", kLinear, kPillowLinear},
                              {"2", "cubic", kCubic, kPillowCubic},
                              {"3", "area", kArea, kPillowBox},
                              {"3", "box", kArea, kPillowBox},
                              {"4", "lanczos", kLanczos, kPillowLanczos}};
    const std::string text = absl::AsciiStrToLower((*this)[key].Text().value_or("linear"));
    for (const Named& one : kAll) {
      if (text == one.number || absl::StrContains(text, one.name))
        return is_pillow ? one.of_pillow : one.of_opencv;
    }
    (*this)[key].RefuseAsUnknown(absl::StrCat("the interpolation '", text, "'"));
  }

  // Refuses a switch that is not as Skiff has it.
  void Expect(std::string_view key, bool usual) const {
    if ((*this)[key].Flag().value_or(usual) != usual)
      (*this)[key].RefuseAsUnknown(absl::StrCat(key, usual ? ": false" : ": true"));
  }

  void Resize(ResizeStep step) const {
    constexpr size_t kMostResizes = 4;
    CheckComesBefore(steps_.crop || !steps_.pads.empty() || steps_.resizes.size() == kMostResizes);
    steps_.resizes.push_back(std::move(step));
  }
  void Crop(Size size) const {
    CheckComesBefore(steps_.crop || !steps_.pads.empty());
    steps_.crop = size;
  }
  void Pad(PadStep step) const {
    constexpr size_t kMostPads = 4;
    CheckComesBefore(steps_.pads.size() == kMostPads);
    step.follows_normalization = has_normalized_;
    steps_.pads.push_back(step);
  }
  void Normalize(double scale, const Normalization& usual) {
    CheckComesBefore(std::exchange(has_normalized_, true));
    Normalization& numbers = steps_.normalization;
    numbers = {numbers.is_bgr, scale, Channels("mean", usual.mean),
               Channels("std", usual.deviation)};
    if (std::ranges::min(numbers.deviation) <= 0) (*this)["std"].Refuse("above zero");
  }

 private:
  void CheckComesBefore(bool is_too_late) const {
    if (is_too_late) arguments_->RefuseAsUnknown(absl::StrCat("the step '", name_, "' so late"));
  }

  Preparation& steps_;
  std::string name_;
  std::optional<Setting> arguments_;
  bool has_normalized_ = false;
};

// Calls `read` for each of a list of maps that have their step's name as their "type".
template <class Read>
void ForEachTypedStep(const Setting& steps, Preparation& preparation, const Read& read) {
  StepReader step(preparation);
  for (const Setting& member : steps.Members()) {
    const std::optional<std::string> name = member["type"].Text();
    if (!name) member.Refuse("a step with a type");
    step.Begin(*name, member);
    if (!read(step)) step.RefuseStep(member);
  }
}

bool ReadClassifierStep(StepReader& step, Preparation& preparation) {
  if (step.Is("DecodeImage", {"to_rgb", "img_mode", "channel_first", "to_np", "backend"})) {
    step.Expect("channel_first", false);
    preparation.normalization.is_bgr =
        !step["to_rgb"].Flag().value_or(true) || step["img_mode"].Text() == "BGR";
  } else if (step.Is("ResizeImage", {"size", "resize_short", "interpolation", "backend"})) {
    const std::optional<int> side = step["resize_short"].Size();
    const bool is_pillow = absl::EqualsIgnoreCase(step["backend"].Text().value_or(""), "pil");
    step.Resize({side ? ResizeStep::ShortSideTo(*side) : ResizeStep::To(step.NeededSize("size")),
                 step.InterpolationAt("interpolation", is_pillow)});
  } else if (step.Is("CropImage", {"size"})) {
    step.Crop(step.SizeAt("size").value_or(Size{224, 224}));
  } else if (step.Is("NormalizeImage", {"scale", "mean", "std", "order", "channel_num"})) {
    if (step["channel_num"].Size().value_or(3) != 3) step["channel_num"].Refuse("3");
    step.Normalize(step["scale"].Number().value_or(1.0 / 255), Normalization::ImageNet());
  } else {
    return step.Is("ToCHWImage", {});
  }
  return true;
}

bool ReadDetectorStep(StepReader& step, Preparation& preparation) {
  if (step.Is("Resize", {"target_size", "keep_ratio", "interp"})) {
    const Size size = step.NeededSize("target_size", /*is_height_first=*/true);
    step.Resize({step["keep_ratio"].Flag().value_or(false) ? ResizeStep::WithinEitherWay(size)
                                                           : ResizeStep::To(size),
                 step.InterpolationAt("interp")});
  } else if (step.Is("NormalizeImage", {"mean", "std", "is_scale", "norm_type"})) {
    const std::string kind = step["norm_type"].Text().value_or("mean_std");
    if (kind != "mean_std" && kind != "none") step["norm_type"].Refuse("mean_std or none");
    step.Normalize(step["is_scale"].Flag().value_or(true) ? 1.0 / 255 : 1,
                   Normalization::ImageNet());
    if (kind == "none") {
      preparation.normalization.mean = {};
      preparation.normalization.deviation = {1, 1, 1};
    }
  } else if (step.Is("Pad", {"size", "fill_value"})) {
    step.Pad({.size = step.NeededSize("size", /*is_height_first=*/true),
              .fill = step.Channels("fill_value", {114, 114, 114})});
  } else if (step.Is("PadStride", {"stride"})) {
    if (step["stride"].Number().value_or(0) > 0) step.Pad({.granule = *step["stride"].Size()});
  } else {
    return step.Is("Permute", {});
  }
  return true;
}

bool ReadSegmenterStep(StepReader& step, bool is_from_paddlex) {
  if (step.Is("Resize", {"target_size", "keep_ratio", "size_divisor", "interp"})) {
    const Size size = step.SizeAt("target_size").value_or(Size{512, 512});
    step.Resize({step["keep_ratio"].Flag().value_or(is_from_paddlex)
                     ? ResizeStep::WithinEitherWay(size)
                     : ResizeStep::To(size),
                 step.InterpolationAt("interp"),
                 step["size_divisor"].Size().value_or(is_from_paddlex ? 32 : 1)});
  } else if (step.Is("ResizeByLong", {"long_size"})) {
    step.Resize({ResizeStep::LongSideTo(step.NeededSize("long_size").width)});
  } else if (step.Is("ResizeByShort", {"short_size"})) {
    step.Resize({ResizeStep::ShortSideTo(step.NeededSize("short_size").width)});
  } else if (step.Is("Padding", {"target_size", "im_padding_value", "label_padding_value"})) {
    step.Pad({.size = step.NeededSize("target_size"),
              .fill = step.Channels("im_padding_value", {127.5, 127.5, 127.5})});
  } else if (step.Is("Normalize", {"mean", "std"})) {
    step.Normalize(1.0 / 255, {});
  } else {
    return false;
  }
  return true;
}

std::optional<int> CountAt(const Setting& setting) {
  const std::optional<double> number = setting.Number();
  if (!number || *number < 0) return std::nullopt;
  return static_cast<int>(std::min<double>(*number, INT32_MAX));
}

void ReadChoiceOfClasses(const std::string& name, const Setting& arguments, const Setting& where,
                         const std::filesystem::path& folder, Recipe& recipe) {
  if (name == "Topk") {
    recipe.top_k = CountAt(arguments["topk"]);
  } else if (name == "MultiLabelThreshOutput") {
    recipe.is_multi_label = true;
    recipe.top_k = INT32_MAX;
    recipe.min_score = arguments["threshold"].Number().value_or(0.5);
  } else {
    where.RefuseAsUnknown(absl::StrCat("the step '", name, "'"));
  }
  recipe.labels = arguments["label_list"].Texts();
  // The path is one of the machine that trained the model, so only the file's name can hold.
  const std::string file = arguments["class_id_map_file"].Text().value_or("");
  if (!file.empty() && recipe.labels.empty())
    recipe.label_file = folder / PathFromUtf8(file.substr(file.find_last_of("/\\:") + 1));
}

}  // namespace

Recipe ReadPaddleClas(const Setting& steps, const Setting& postprocessing,
                      const std::filesystem::path& folder) {
  Recipe recipe;
  recipe.task = Task::kClassification;
  StepReader step(recipe.preparation);
  for (const Setting& member : steps.Members()) {
    const auto entries = member.Entries();
    if (entries.size() != 1) member.Refuse("one step, with its arguments indented under it");
    step.Begin(entries[0].first, entries[0].second);
    if (!ReadClassifierStep(step, recipe.preparation)) step.RefuseStep(member);
  }
  if (const std::optional<std::string> name = postprocessing["name"].Text()) {
    ReadChoiceOfClasses(*name, postprocessing, postprocessing, folder, recipe);
    return recipe;
  }
  const std::optional<std::string> chosen = postprocessing["main_indicator"].Text();
  for (const auto& [name, arguments] : postprocessing.Entries()) {
    if (!chosen || name == *chosen) ReadChoiceOfClasses(name, arguments, arguments, folder, recipe);
  }
  return recipe;
}

Recipe ReadPaddleDetection(const Setting& settings) {
  Recipe recipe;
  recipe.task = Task::kDetection;
  ForEachTypedStep(settings["Preprocess"], recipe.preparation,
                   [&](StepReader& step) { return ReadDetectorStep(step, recipe.preparation); });
  for (const char* key : {"layout_nms", "layout_unclip_ratio", "layout_merge_bboxes_mode"}) {
    if (!settings[key].is_absent())
      settings[key].RefuseAsUnknown(absl::StrCat("the step '", key, "'"));
  }
  recipe.labels = settings["label_list"].Texts();
  recipe.min_score = settings["draw_threshold"].Number();
  const Setting nms = settings["NMS"];
  Suppression& rules = recipe.suppression;
  rules.most_overlap = nms["nms_threshold"].Number().value_or(rules.most_overlap);
  rules.most_candidates = CountAt(nms["nms_top_k"]).value_or(rules.most_candidates);
  rules.most_kept = CountAt(nms["keep_top_k"]).value_or(rules.most_kept);
  const Setting strides = settings["fpn_stride"];
  recipe.strides = strides.Sizes(strides.Texts().size());
  return recipe;
}

Recipe ReadPaddleSeg(const Setting& steps, bool is_from_paddlex) {
  Recipe recipe;
  recipe.task = Task::kSegmentation;
  ForEachTypedStep(steps, recipe.preparation,
                   [&](StepReader& step) { return ReadSegmenterStep(step, is_from_paddlex); });
  return recipe;
}

}  // namespace skiff::tasks
