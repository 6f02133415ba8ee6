#include "card_model.h"

#include <algorithm>
#include <numeric>

#include "../api/internal_op.h"
#include "absl/cleanup/cleanup.h"
#include "skiff/graph_builder.h"
#include "skiff/ops.h"

namespace skiff::vision {
namespace {

Model Enclose(const Model& model, const LoadOptions& options, CardModel::Parts parts,
              const Normalization& normalization, CardModel::LastSteps last_steps) {
  using enum DataType;
  const bool takes_boxes = parts == CardModel::Parts::kBoxes;
  GraphBuilder graph;
  OpArguments arguments = {{"bgr", normalization.is_bgr}};
  const auto add_input = [&](const char* name, DataType dtype, const std::vector<int64_t>& shape) {
    arguments[name] = graph.Input(name, dtype, shape);
  };
  add_input("bytes", kUint8, {-1});
  add_input("layout", kInt64, {6});
  add_input("outside", kInt64, {3});
  add_input("samplings", takes_boxes ? kInt64 : kFloat64, {-1, -1});
  add_input("height", kInt64, {});
  add_input("width", kInt64, {});
  const auto of_channels = [&](float (Normalization::*number)(int) const) {
    return std::vector<double>{(normalization.*number)(0), (normalization.*number)(1),
                               (normalization.*number)(2)};
  };
  arguments["gain"] = of_channels(&Normalization::gain);
  arguments["bias"] = of_channels(&Normalization::bias);

  const Tensor input = CallInternalOp(takes_boxes ? "cut_picture" : "scale_picture", arguments);
  std::vector<std::pair<std::string, Tensor>> outputs;
  for (const Tensor& output : last_steps(input, model.Run({input})[0]))
    outputs.emplace_back(absl::StrCat(outputs.size()), output);
  return graph.Build(
      outputs,
      {.device = options.device, .memory_limit = options.memory_limit, .keep_source = false});
}

// The samplings of some parts, as the rows of a tensor.
Tensor SamplingsOf(std::span<const CardModel::Part> parts, std::span<const size_t> chosen) {
  const auto gather = [&]<class Sampling>(const Sampling&) {
    std::vector<Sampling> rows;
    for (const size_t part : chosen) rows.push_back(std::get<Sampling>(parts[part].sampling));
    return Tensor::FromBytes(
        std::is_same_v<Sampling, BoxSampling> ? DataType::kInt64 : DataType::kFloat64,
        std::as_bytes(std::span(rows)), {std::ssize(rows), sizeof(Sampling) / sizeof(int64_t)});
  };
  return std::visit(gather, parts[chosen[0]].sampling);
}

}  // namespace

CardModel::CardModel(const Model& model, const LoadOptions& options, Parts parts,
                     const Normalization& normalization, LastSteps last_steps,
                     int64_t bytes_per_pixel, Budget& budget)
    : model_(Enclose(model, options, parts, normalization, last_steps)),
      budget_(budget),
      account_(budget.Open(model_)),
      charge_per_pixel_(options.memory_limit > 0 ? bytes_per_pixel : 0) {
  // This fills the largest cards.
  constexpr int64_t kMostPixels = 1 << 20;
  // A model that declares its batch may have it built in.
  const bool takes_batches = model.inputs()[0].shape[0] < 0;
  pixels_in_batch_ = !takes_batches ? 0
                     : charge_per_pixel_ > 0
                         ? std::min(budget.bytes() / bytes_per_pixel, kMostPixels)
                         : kMostPixels;
}

Tensor CardModel::Answer::operator[](size_t result) const {
  const Tensor& all = (*batch)[result];
  if (all.rank() == 0 || all.shape()[0] != rows)
    Fail(ErrorCode::kInvalidArgument, "its result does not have a row for each image");
  const size_t bytes = all.bytes().size() / rows;
  return Tensor::WrapBytes(all.dtype(), all.bytes().subspan(row * bytes, bytes),
                           {all.shape().begin() + 1, all.shape().end()}, batch);
}

std::vector<CardModel::Answer> CardModel::Run(const Sheet& sheet, std::span<const Part> parts,
                                              const CallLimits& limits) const {
  if (parts.empty()) return {};
  const auto size_of = [&](size_t part) {
    return std::pair(parts[part].height, parts[part].width);
  };
  // The largest go first, so that the others find memory waiting, and the card starts with the
  // most.
  std::vector<size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), size_of);

  std::vector<std::span<const size_t>> members;
  std::vector<Inputs> batches;
  int64_t most_pixels = 0;
  for (auto first = order.begin(); first != order.end(); first += std::ssize(members.back())) {
    const auto [height, width] = size_of(*first);
    const int64_t pixels = int64_t{height} * width;
    const int64_t alike =
        std::ranges::upper_bound(first, order.end(), size_of(*first), std::greater(), size_of) -
        first;
    members.emplace_back(first, std::clamp<int64_t>(pixels_in_batch_ / pixels, 1, alike));
    most_pixels = std::max(most_pixels, pixels * std::ssize(members.back()));
    batches.push_back(sheet.AsInputs()
                          .Add(SamplingsOf(parts, members.back()))
                          .Add(Tensor::Of<int64_t>({height}, {}))
                          .Add(Tensor::Of<int64_t>({width}, {})));
  }

  std::vector<Answer> answers(parts.size());
  for (size_t i = 0; Outputs& outputs : RunInTurn(batches, most_pixels, limits)) {
    const auto batch = std::make_shared<Outputs>(std::move(outputs));
    const std::span<const size_t> own = members[i++];
    for (int64_t row = 0; row < std::ssize(own); ++row)
      answers[own[row]] = {batch, row, std::ssize(own)};
  }
  return answers;
}

std::vector<Outputs> CardModel::RunInTurn(std::span<const Inputs> batches, int64_t most_pixels,
                                          const CallLimits& limits) const {
  // This many keep a card busy while they are being queued. Each takes memory of its own there.
  constexpr int kMostRunning = 3;
  constexpr std::chrono::milliseconds kBetweenChecks(10);
  std::unique_lock lock(mutex_);
  for (; running_ == kMostRunning; limits.CheckTime()) has_ended_.wait_for(lock, kBetweenChecks);
  ++running_;
  lock.unlock();
  const absl::Cleanup end = [&] {
    lock.lock();
    --running_;
    has_ended_.notify_one();
  };
  const Budget::Lease lease(budget_, account_, most_pixels * charge_per_pixel_, limits);
  return model_.RunEach(batches, limits.run);
}

Tensor InLevels(const Tensor& differences, const Normalization& normalization) {
  const auto level = [&](int channel) { return std::abs(1 / normalization.gain(channel)); };
  const Tensor levels =
      ops::Multiply(differences, Tensor::Of({level(0), level(1), level(2)}, {3, 1}));
  return ops::Cast(ops::Round(ops::Max(levels, {.axis = {1}})), DataType::kUint8);
}

}  // namespace skiff::vision
