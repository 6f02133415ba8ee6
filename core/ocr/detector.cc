#include "detector.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "failures.h"
#include "settings.h"
#include "stage.h"

namespace skiff::ocr {
namespace {

// The model's sides are multiples of this.
constexpr int kGranule = 32;
constexpr int kNoLimit = 1 << 30;

int WholeGranules(double size) {
  return std::max(static_cast<int>(std::nearbyint(std::floor(size) / kGranule)), 1) * kGranule;
}

void Require(bool holds, std::string_view name, double value, std::string_view wanted) {
  if (!holds) Fail(ErrorCode::kInvalidArgument, name, " is ", value, ", but must be ", wanted);
}

}  // namespace

Detector::Detector(const std::filesystem::path& path, const OcrOptions& options)
    : model_(LoadStage(Stage::kDetector, path, options.load_options)) {
  const Settings settings(path);
  if (const std::string method = settings.Text("PostProcess.name");
      !method.empty() && method != "DBPostProcess") {
    Fail(ErrorCode::kUnimplemented, "it needs ", method, ", and Skiff has only DBPostProcess");
  }
  normalization_ = settings.Override(Normalization::ImageNet());

  const auto size = [&](const char* name, int usual) {
    const std::vector<int> sizes = settings.Sizes(absl::StrCat("DetResizeForTest.", name), 1);
    return sizes.empty() ? usual : sizes[0];
  };
  const bool limits_shorter =
      size("limit_side_len", 0) > 0 && settings.Text("DetResizeForTest.limit_type") != "max";
  min_side_ = options.min_side.value_or(limits_shorter ? size("limit_side_len", 0) : 64);
  // An image that has been enlarged as was asked is not shrunk again by a default.
  max_side_ = options.max_side.value_or(
      limits_shorter ? kNoLimit
                     : std::max<int64_t>(size("limit_side_len", size("resize_long", 960)),
                                         std::min(min_side_, kNoLimit / 2) * int64_t{2}));
  rules_ = {
      options.pixel_threshold.value_or(settings.Number("PostProcess.thresh").value_or(0.3)),
      options.box_threshold.value_or(settings.Number("PostProcess.box_thresh").value_or(0.6)),
      options.unclip_ratio.value_or(settings.Number("PostProcess.unclip_ratio").value_or(1.5)),
      options.dilate.value_or(
          absl::EqualsIgnoreCase(settings.Text("PostProcess.use_dilation"), "true"))};

  const auto is_within = [](double value, double most) { return value >= 0 && value <= most; };
  Require(min_side_ >= 0, "min_side", min_side_, "at least 0");
  Require(max_side_ >= kGranule, "max_side", max_side_, "at least 32");
  Require(is_within(rules_.pixel_threshold, 1), "pixel_threshold", rules_.pixel_threshold,
          "from 0 to 1");
  Require(is_within(rules_.box_threshold, 1), "box_threshold", rules_.box_threshold, "from 0 to 1");
  Require(is_within(rules_.unclip_ratio, 10), "unclip_ratio", rules_.unclip_ratio, "from 0 to 10");
}

double Detector::ScaleFor(const Picture& picture) const {
  // These bound the time and the memory of a run, whatever the settings and the image's shape.
  constexpr double kLongestEnlarged = 8192;
  constexpr double kMostPixels = 16e6;
  const double shorter = std::min(picture.width(), picture.height());
  const double longer = std::max(picture.width(), picture.height());
  return std::min({std::max(std::min(min_side_ / shorter, kLongestEnlarged / longer), 1.0),
                   max_side_ / std::min(longer, 2 * shorter),
                   std::sqrt(kMostPixels / (shorter * longer)), kMostPixels / (kGranule * longer)});
}

std::vector<Quad> Detector::Detect(const Picture& picture, const RunOptions& options) const {
  const double scale = ScaleFor(picture);
  const Picture scaled = Resized(picture, WholeGranules(scale * picture.width()),
                                 WholeGranules(scale * picture.height()));
  const Tensor result =
      model_.Run({AsInput({&scaled, 1}, normalization_, scaled.width())}, options)[0];
  if (result.rank() != 4 || result.size() == 0 || result.shape()[0] * result.shape()[1] != 1) {
    RefuseResult(result, "a detector's one map");
  }
  const ProbabilityMap map{result.values<float>().data(), static_cast<int>(result.shape()[3]),
                           static_cast<int>(result.shape()[2])};

  std::vector<Quad> boxes = FindBoxes(map, rules_);
  const auto pixel = [](double place, int from, int to) {
    return std::clamp(std::nearbyint(place / from * to), 0.0, to - 1.0);
  };
  for (Quad& box : boxes) {
    for (Vec& corner : box.corners) {
      corner = {pixel(corner.x, map.width, picture.width()),
                pixel(corner.y, map.height, picture.height())};
    }
  }
  constexpr double kThinnestLine = 4;
  std::erase_if(
      boxes, [](const Quad& box) { return std::min(box.width(), box.height()) < kThinnestLine; });
  return boxes;
}

}  // namespace skiff::ocr
