#include "boxes.h"

#include <algorithm>

#include "skiff/ops.h"

namespace skiff::ocr {
namespace {

constexpr float kSurest = 255;

}  // namespace

Tensor AsByteMap(const Tensor& probabilities, const BoxRules& rules) {
  const auto threshold = static_cast<float>(rules.pixel_threshold);
  if (probabilities.is_symbolic()) {
    const Tensor levels = ops::Scale(probabilities, {.scale = kSurest, .bias = 0.5});
    return ops::Cast(ops::Where(ops::GreaterThan(probabilities, Tensor::Of({threshold}, {})),
                                ops::Clip(levels, 1, kSurest), Tensor::Of({0.0F}, {})),
                     DataType::kUint8);
  }
  const std::span<const int64_t> shape = probabilities.shape();
  Tensor map = Tensor::Allocate(DataType::kUint8, {shape.begin(), shape.end()});
  std::ranges::transform(
      probabilities.values<float>(), map.mutable_values<uint8_t>().begin(), [&](float one) {
        return static_cast<uint8_t>(
            one > threshold ? std::clamp(one * kSurest + 0.5F, 1.0F, kSurest) : 0);
      });
  return map;
}

BoxFinder::Core::Core(const Run& run, int y)
    : ends{{run.begin + 0.5, y + 0.5}, {run.end - 0.5, y + 0.5}},
      sum(run.sum),
      pixels(run.end - run.begin) {}

void BoxFinder::Core::Absorb(Core&& other) {
  if (ends.size() < other.ends.size()) ends.swap(other.ends);
  ends.insert(ends.end(), other.ends.begin(), other.ends.end());
  sum += other.sum;
  pixels += other.pixels;
}

void BoxFinder::Add(const uint8_t* map, Rect tile, Rect part) {
  if (band_.empty() || part.top != band_top_) {
    EndBand(/*is_last=*/part.top != band_top_ + std::ssize(band_));
    band_top_ = part.top;
    band_.resize(part.height());
  }
  for (int y = part.top; y < part.bottom; ++y) {
    const uint8_t* row = map + int64_t{y - tile.top} * tile.width();
    // With `dilate`, a pixel also makes text of those to its right and below it.
    const uint8_t* above = rules_.dilate && y > tile.top ? row - tile.width() : row;
    std::vector<Run>& runs = band_[y - band_top_];
    for (int x = part.left; x < part.right; ++x) {
      const int i = x - tile.left;
      const int before = rules_.dilate ? std::max(i - 1, 0) : i;
      if ((row[i] | row[before] | above[i] | above[before]) == 0) continue;
      if (runs.empty() || runs.back().end != x) runs.push_back({x, x});
      ++runs.back().end;
      runs.back().sum += std::max({row[i], row[before], above[i], above[before]});
    }
  }
}

void BoxFinder::EndBand(bool is_last) {
  if (is_last) band_.emplace_back();
  for (int y = band_top_; const std::vector<Run>& runs : band_)
    cores_.AddRow(y++, runs, [&](Core core) { AddBoxOf(std::move(core)); });
  band_.clear();
}

// A core is scored by its own pixels. A score over its whole box would lose curved lines.
void BoxFinder::AddBoxOf(Core core) {
  constexpr double kThinnestCore = 3;
  if (!(core.sum >= rules_.box_threshold * kSurest * static_cast<double>(core.pixels))) return;
  Box box = TightestBox(std::move(core.ends));
  if (std::min(box.length, box.height) < kThinnestCore) return;
  const double growth = rules_.unclip_ratio * box.length * box.height / (box.length + box.height);
  box.length += growth;
  box.height += growth;
  boxes_.push_back(box);
}

std::vector<Box> BoxFinder::Finish() && {
  EndBand(/*is_last=*/true);
  return std::move(boxes_);
}

}  // namespace skiff::ocr
