#include "detector.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "models.h"
#include "skiff/ops.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// The model's sides are multiples of this.
constexpr int kGranule = 32;
constexpr int kNoLimit = 1 << 30;

// What a tile shows around the part of it that counts, where it has a neighbour.
constexpr int kContext = 32;

int WholeGranules(int size) { return (size + kGranule - 1) / kGranule * kGranule; }

// The side of the parts into which `size` is cut evenly, for tiles of at most `most`.
int PartSide(int size, int64_t most) {
  if (size <= most) return size;
  const int64_t room = most / kGranule * kGranule - 2 * kContext;
  const int64_t parts = (size + room - 1) / room;
  return WholeGranules(static_cast<int>((size + parts - 1) / parts));
}

// Seen and Unseen convert from a picture's pixels to those of a view of it, and back.
Rect Seen(Rect region, View view) {
  return Box{Box{{}, view.along}.Locate(region.middle()),
             {view.along.x, -view.along.y},
             1.0 * region.width(),
             1.0 * region.height()}
      .bounds()
      .Scaled(view.scale);
}

Box Unseen(const Box& box, View view) {
  const Box axes{{}, view.along};
  return {axes.At(box.middle.x, box.middle.y) * (1 / view.scale), axes.At(box.along.x, box.along.y),
          box.length / view.scale, box.height / view.scale};
}

// A tile is blank if no level is this far from its first pixel's.
constexpr int kFaintestText = 8;

bool IsBlank(const Picture& tile) {
  const int channels = tile.channels();
  const std::span<const uint8_t> levels(tile.mutable_row(0), tile.bounds().area() * channels);
  for (size_t i = 0; i < levels.size(); i += channels) {
    for (int c = 0; c < channels; ++c) {
      if (std::abs(levels[i + c] - levels[c]) >= kFaintestText) return false;
    }
  }
  return true;
}

// How far that is, for each of a batch of symbolic inputs.
Tensor ContrastOf(const Tensor& input, const Normalization& normalization) {
  const Tensor pixels = ops::Flatten(input, {.start_axis = 2});
  const Tensor distances = ops::Abs(ops::Subtract(pixels, ops::Slice(pixels, {2}, {0}, {1})));
  return InLevels(ops::Max(distances, {.axis = {2}, .keepdim = true}), normalization);
}

constexpr std::string_view kOneMap = "a detector's one map, of the image's size";

void Require(bool holds, std::string_view name, double value, std::string_view wanted) {
  if (!holds) Fail(ErrorCode::kInvalidArgument, name, " is ", value, ", but must be ", wanted);
}

}  // namespace

Detector::Detector(const std::filesystem::path& path, const OcrOptions& options, Budget& budget)
    : model_(LoadAs(Role::kDetector, path, options.load_options)),
      budget_(budget),
      account_(budget.Open(model_)),
      bytes_per_pixel_(BytesPerPixel(model_, /*least=*/48)),
      has_scale_limit_(options.max_side.has_value()) {
  const Setting settings = SettingsOf(path);
  const Setting postprocessing = PostprocessingIn(settings, "DBPostProcess");
  normalization_ = NormalizationIn(settings, Normalization::ImageNet());

  const Setting resize = settings.Find("DetResizeForTest");
  const std::optional<int> limit = resize["limit_side_len"].Size();
  const bool limits_shorter = limit && resize["limit_type"].Text() != "max";
  min_side_ = options.min_side.value_or(limits_shorter ? *limit : 64);
  // An image that has been enlarged as was asked is not shrunk again by a default.
  max_side_ = options.max_side.value_or(
      limits_shorter ? kNoLimit
                     : std::max<int64_t>(limit.value_or(resize["resize_long"].Size().value_or(960)),
                                         std::min(min_side_, kNoLimit / 2) * int64_t{2}));
  rules_ = {options.pixel_threshold.value_or(postprocessing["thresh"].Number().value_or(0.3)),
            options.box_threshold.value_or(postprocessing["box_thresh"].Number().value_or(0.6)),
            options.unclip_ratio.value_or(postprocessing["unclip_ratio"].Number().value_or(1.5)),
            options.dilate.value_or(absl::EqualsIgnoreCase(
                postprocessing["use_dilation"].Text().value_or(""), "true"))};

  const auto is_within = [](double value, double most) { return value >= 0 && value <= most; };
  Require(min_side_ >= 0, "min_side", min_side_, "at least 0");
  Require(max_side_ >= kGranule, "max_side", max_side_, "at least 32");
  Require(is_within(rules_.pixel_threshold, 1), "pixel_threshold", rules_.pixel_threshold,
          "from 0 to 1");
  Require(is_within(rules_.box_threshold, 1), "box_threshold", rules_.box_threshold, "from 0 to 1");
  Require(is_within(rules_.unclip_ratio, 10), "unclip_ratio", rules_.unclip_ratio, "from 0 to 10");

  if (options.load_options.device == Place()) return;
  const auto last_steps = [&](const Tensor& input, const Tensor& result) {
    return std::vector{AsByteMap(result, rules_), ContrastOf(input, normalization_)};
  };
  // A card holds whole layers, where the CPU works through them in pieces.
  constexpr int64_t kForWholeLayers = 4;
  if (options.load_options.memory_limit > 0) bytes_per_pixel_ *= kForWholeLayers;
  for (const auto& [model, parts] : {std::pair(&level_on_card_, CardModel::Parts::kAreas),
                                     std::pair(&turned_on_card_, CardModel::Parts::kBoxes)}) {
    model->emplace(model_, options.load_options, parts, normalization_, last_steps,
                   bytes_per_pixel_, budget);
  }
}

double Detector::FirstScale(Rect whole) const {
  // These bound the time of the look, whatever the settings and the image's shape.
  constexpr double kLongestEnlarged = 8192;
  constexpr double kMostPixels = 16e6;
  const double shorter = std::min(whole.width(), whole.height());
  const double longer = std::max(whole.width(), whole.height());
  return std::min({std::max(std::min(min_side_ / shorter, kLongestEnlarged / longer), 1.0),
                   max_side_ / std::min(longer, 2 * shorter),
                   std::sqrt(kMostPixels / (shorter * longer)), kMostPixels / (kGranule * longer)});
}

std::vector<Detector::Tile> Detector::TilesOf(std::span<const Rect> regions, View view) const {
  // Larger tiles are no quicker, and would leave other calls no room.
  constexpr int64_t kMostPixels = 1 << 20;
  constexpr int64_t kLeastPixels = 1 << 16;
  const int64_t pixels = std::clamp(budget_.bytes() / bytes_per_pixel_, kLeastPixels, kMostPixels);
  const auto side = static_cast<int64_t>(std::sqrt(pixels));
  std::vector<Tile> tiles;
  for (size_t region = 0; region < regions.size(); ++region) {
    Rect map = Seen(regions[region], view);
    map.right = map.left + WholeGranules(map.width());
    map.bottom = map.top + WholeGranules(map.height());
    const int height = PartSide(map.height(), std::max(side, pixels / map.width()));
    const int width =
        PartSide(map.width(), pixels / (height == map.height() ? height : height + 2 * kContext));
    for (int top = map.top; top < map.bottom; top += height) {
      for (int left = map.left; left < map.right; left += width) {
        const Rect part = Rect{left, top, left + width, top + height} & map;
        tiles.push_back({region, part.Grown(kContext) & map, part});
      }
    }
  }
  return tiles;
}

std::vector<std::vector<Box>> Detector::Detect(const Sheet& sheet, std::span<const Rect> regions,
                                               View view, const CallLimits& limits) const {
  // This bounds the maps that are held at once.
  constexpr size_t kMostOnCard = 32;
  std::vector<BoxFinder> finders(regions.size(), BoxFinder(rules_));
  const std::vector<Tile> all = TilesOf(regions, view);
  for (std::span<const Tile> tiles = all; !tiles.empty();) {
    const std::vector<std::optional<Tensor>> maps =
        level_on_card_
            ? MapsOnCard(sheet, view, tiles.first(std::min(tiles.size(), kMostOnCard)), limits)
            : std::vector{MapOf(sheet.picture(), view, tiles[0].shown, limits)};
    for (size_t i = 0; i < maps.size(); ++i) {
      const auto& [region, shown, part] = tiles[i];
      if (maps[i]) finders[region].Add(maps[i]->values<uint8_t>().data(), shown, part);
    }
    tiles = tiles.subspan(maps.size());
  }
  std::vector<std::vector<Box>> found;
  for (BoxFinder& finder : finders) {
    for (Box& box : found.emplace_back(std::move(finder).Finish())) box = Unseen(box, view);
  }
  return found;
}

std::optional<Tensor> Detector::MapOf(const Picture& picture, View view, Rect tile,
                                      const CallLimits& limits) const {
  const Budget::Lease lease(budget_, account_, tile.area() * bytes_per_pixel_, limits);
  const Picture scaled =
      view.is_level() ? Scaled(picture, view.scale, tile)
                      : Cut(picture, Unseen(Box::Of(tile), view), tile.width(), tile.height());
  if (IsBlank(scaled)) return std::nullopt;
  const Tensor result = model_.Run({AsInput(scaled, normalization_, tile.width())}, limits.run)[0];
  if (!std::ranges::equal(result.shape(), std::array{1, 1, tile.height(), tile.width()}))
    RefuseResult(result, kOneMap);
  return AsByteMap(result, rules_);
}

std::vector<std::optional<Tensor>> Detector::MapsOnCard(const Sheet& sheet, View view,
                                                        std::span<const Tile> tiles,
                                                        const CallLimits& limits) const {
  std::vector<CardModel::Part> parts;
  for (const auto& [region, tile, part] : tiles) {
    parts.push_back(
        {AreaSampling{view.scale, 1.0 * tile.left, 1.0 * tile.top}, tile.width(), tile.height()});
    if (view.is_level()) continue;
    parts.back().sampling = SamplingOf(Unseen(Box::Of(tile), view), tile.width(), tile.height());
  }
  const CardModel& model = view.is_level() ? *level_on_card_ : *turned_on_card_;
  std::vector<std::optional<Tensor>> maps;
  for (const CardModel::Answer& answer : model.Run(sheet, parts, limits)) {
    const CardModel::Part& part = parts[maps.size()];
    if (!std::ranges::equal(answer[0].shape(), std::array{1, part.height, part.width}))
      RefuseResult((*answer.batch)[0], kOneMap);
    const bool is_blank = answer[1].ToVector<uint8_t>()[0] < kFaintestText;
    maps.push_back(is_blank ? std::nullopt : std::optional(answer[0]));
  }
  return maps;
}

}  // namespace skiff::ocr
