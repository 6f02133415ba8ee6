#include "classes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "skiff/ops.h"

namespace skiff::tasks {
namespace {

// Where the image lies in a map of the input, which may have another size than that.
Rect ImageIn(Rect map, const Prepared& prepared) {
  const std::span<const int64_t> input = prepared.input.shape();
  const auto edge = [](double place, int64_t from, int to) {
    return static_cast<int>(std::lround(place * to / static_cast<double>(from)));
  };
  const int left = std::min(edge(prepared.offset.x, input[3], map.width()), map.width() - 1);
  const int top = std::min(edge(prepared.offset.y, input[2], map.height()), map.height() - 1);
  const Rect image{
      left, top,
      std::max(edge(prepared.offset.x + prepared.resized.width, input[3], map.width()), left + 1),
      std::max(edge(prepared.offset.y + prepared.resized.height, input[2], map.height()), top + 1)};
  if ((image & map).area() != image.area())
    Fail(ErrorCode::kInvalidArgument, "a segmenter must be shown all of it, but it is cropped");
  return image;
}

}  // namespace

std::vector<Classification> ClassesIn(const Outputs& results, const TaskModel& model) {
  if (results.size() == 0 || results[0].rank() < 2 || results[0].size() == 0 ||
      results[0].size() != results[0].shape()[1] || results[0].dtype() < DataType::kFloat16) {
    RefuseResults(results, "a classifier's score for each class");
  }
  Tensor row = ops::Cast(ops::Flatten(results[0]), DataType::kFloat32);
  model.CheckClassCount(row.size());
  // A model that ends before its softmax gives logits.
  const auto is_logit = [](float score) { return score < 0 || score > 1; };
  if (std::ranges::any_of(row.values<float>(), is_logit))
    row = model.recipe().is_multi_label || row.size() == 1 ? ops::Sigmoid(row) : ops::Softmax(row);
  const std::span<const float> scores = row.values<float>();

  const auto least = static_cast<float>(model.recipe().min_score.value_or(0));
  std::vector<int> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int index) { return !(scores[index] >= least); });
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return scores[index]; });
  order.resize(std::min<size_t>(order.size(), model.recipe().top_k.value_or(5)));
  std::vector<Classification> classes;
  classes.reserve(order.size());
  for (const int index : order) classes.push_back({model.LabelOf(index), index, scores[index]});
  return classes;
}

Tensor MaskIn(const Outputs& results, const Prepared& prepared, const CallLimits& limits) {
  constexpr std::string_view kWanted = "a segmenter's class, or scores, for each pixel";
  if (results.size() == 0) RefuseResults(results, kWanted);
  const Tensor& result = results[0];
  const std::span<const int64_t> shape = result.shape();
  if (result.rank() < 3 || result.rank() > 4 || shape[0] != 1 || result.size() == 0 ||
      std::ranges::max(shape) > INT32_MAX) {
    RefuseResults(results, kWanted);
  }
  const Rect map{0, 0, static_cast<int>(shape.back()), static_cast<int>(shape[shape.size() - 2])};
  const int64_t planes = result.size() / map.area();
  const bool has_scores = result.dtype() >= DataType::kFloat16;
  if (!has_scores && planes != 1) RefuseResults(results, kWanted);
  const Rect image = ImageIn(map, prepared);
  const auto [width, height] = prepared.original;
  limits.CheckDecodedBytes(int64_t{width} * height * sizeof(int32_t));
  Tensor mask = Tensor::Allocate(DataType::kInt32, {height, width});

  if (has_scores) {
    Tensor scores = ops::Cast(result, DataType::kFloat32);
    if (planes == 1) {
      // One plane is the probability of class 1, or its logit.
      const auto [least, most] = std::ranges::minmax(scores.values<float>());
      scores =
          ops::Stack({ops::FullLike(scores, {.value = least < 0 || most > 1 ? 0 : 0.5}), scores});
    }
    ChooseClasses(scores.values<float>().data(), std::max<int64_t>(planes, 2), map, image, mask,
                  limits);
    return mask;
  }
  const Tensor classes = ops::Cast(result, DataType::kInt32);
  const vision::Weights columns(Interpolation::kNearest, image.width(), width, {0, width});
  const vision::Weights rows(Interpolation::kNearest, image.height(), height, {0, height});
  int32_t* to = mask.mutable_values<int32_t>().data();
  for (int y = 0; y < height; ++y) {
    const int32_t* from = classes.values<int32_t>().data() +
                          int64_t{image.top + rows.first(y)} * map.width() + image.left;
    for (int x = 0; x < width; ++x) *to++ = from[columns.first(x)];
  }
  return mask;
}

}  // namespace skiff::tasks
