// The recurrent cells that `rnn` lacks: other activations, peepholes, clipping, an early reset.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/backends/cpu/gemm/gemm.h"
#include "core/base/text.h"
#include "generated/args/recurrent.h"

namespace skiff {
namespace {

struct Activation {
  float operator()(float x) const { return apply(std::clamp(x, -limit, limit), alpha, beta); }

  std::string_view name;
  float (*apply)(float x, float alpha, float beta);
  // How many of the next two it takes.
  int numbers = 0;
  float alpha = 0;
  float beta = 0;
  float limit = std::numeric_limits<float>::infinity();
};

constexpr auto kActivations = std::to_array<Activation>({
    {"Relu", [](float x, float, float) { return std::max(x, 0.0F); }},
    {"Tanh", [](float x, float, float) { return std::tanh(x); }},
    {"Sigmoid", [](float x, float, float) { return 1 / (1 + std::exp(-x)); }},
    {"Softsign", [](float x, float, float) { return x / (1 + std::abs(x)); }},
    {"Softplus",
     [](float x, float, float) { return std::max(x, 0.0F) + std::log1p(std::exp(-std::abs(x))); }},
    {"Affine", [](float x, float a, float b) { return a * x + b; }, 2, 1, 0},
    {"ScaledTanh", [](float x, float a, float b) { return a * std::tanh(b * x); }, 2, 1, 1},
    {"HardSigmoid", [](float x, float a, float b) { return std::clamp(a * x + b, 0.0F, 1.0F); }, 2,
     0.2F, 0.5F},
    {"LeakyRelu", [](float x, float a, float) { return x < 0 ? a * x : x; }, 1, 0.01F},
    {"ThresholdedRelu", [](float x, float a, float) { return x > a ? x : 0; }, 1, 1},
    {"Elu", [](float x, float a, float) { return x < 0 ? a * std::expm1(x) : x; }, 1, 1},
});

// Each one that takes an alpha or a beta gets the next of that list.
absl::StatusOr<std::vector<Activation>> ActivationsOf(const RecurFreelyArgs& args) {
  FloatList alphas = args.alphas;
  FloatList betas = args.betas;
  const auto take = [](FloatList& list, float& number) {
    if (list.empty()) return;
    number = static_cast<float>(list.front());
    list.remove_prefix(1);
  };
  std::vector<Activation> activations;
  for (const std::string& name : args.activations) {
    const int index = IndexOf<Activation>(kActivations, name);
    if (index == kAbsent) return Unimplemented("there is no activation ", Quoted(name));
    Activation& activation = activations.emplace_back(kActivations[index]);
    if (activation.numbers > 0) take(alphas, activation.alpha);
    if (activation.numbers > 1) take(betas, activation.beta);
    if (args.clip > 0) activation.limit = static_cast<float>(args.clip);
  }
  return activations;
}

// One direction of one sequence. `weights` has a matrix for each gate of each direction.
class Recurrence {
 public:
  Recurrence(const RecurFreelyArgs& args, const PackedMatrices& weights,
             absl::Span<const Activation> activations, int64_t index, float* sums)
      : args_(args),
        weights_(weights),
        size_(args.hidden.dim(2)),
        gates_(args.weights.dim(1) / size_),
        index_(index),
        way_(index / args.hidden.dim(1)),
        activations_(activations.subspan(way_ * std::max<int64_t>(gates_ - 1, 1))),
        hidden_(args.hidden.data<float>() + index * size_),
        memory_(args.memory.data<float>() + index * size_),
        sums_(sums) {}

  void Run() const {
    const int64_t steps = args_.out.dim(0);
    const int64_t length = args_.lengths != nullptr
                               ? args_.lengths->at(index_ % args_.hidden.dim(1)).integer()
                               : steps;
    std::copy_n(args_.first_hidden.data<float>() + index_ * size_, size_, hidden_);
    std::copy_n(args_.first_memory.data<float>() + index_ * size_, size_, memory_);
    for (int64_t count = 0; count < length; ++count) {
      const int64_t step = args_.backward || way_ == 1 ? length - 1 - count : count;
      const int64_t at = step * args_.hidden.size() + index_ * size_;
      const float* products = args_.products.data<float>() + at * gates_;
      gates_ == 4 ? StepLstm(products) : gates_ == 3 ? StepGru(products) : StepPlain(products);
      std::copy_n(hidden_, size_, args_.out.data<float>() + at);
    }
  }

 private:
  // Returns the gate's part of `sums_`.
  float* Multiply(const float* state, int64_t gate) const {
    float* sum = sums_ + gate * size_;
    MultiplyRows(state, 1, size_, weights_, way_ * gates_ + gate, {sum, nullptr, &no_epilogue_},
                 size_);
    return sum;
  }

  float* SumOfGate(const float* products, int64_t gate) const {
    float* sum = Multiply(hidden_, gate);
    for (int64_t i = 0; i < size_; ++i) sum[i] += products[gate * size_ + i];
    return sum;
  }

  void StepPlain(const float* products) const {
    const float* sum = SumOfGate(products, 0);
    std::transform(sum, sum + size_, hidden_, activations_[0]);
  }

  void StepGru(const float* products) const {
    const float* update = SumOfGate(products, 0);
    float* reset = SumOfGate(products, 1);
    for (int64_t i = 0; i < size_; ++i) {
      reset[i] = activations_[0](reset[i]) * (args_.resets_after ? 1 : hidden_[i]);
    }
    const float* own = Multiply(args_.resets_after ? hidden_ : reset, 2);
    for (int64_t i = 0; i < size_; ++i) {
      const float candidate =
          activations_[1](products[2 * size_ + i] + own[i] * (args_.resets_after ? reset[i] : 1));
      hidden_[i] = candidate + activations_[0](update[i]) * (hidden_[i] - candidate);
    }
  }

  void StepLstm(const float* products) const {
    enum Gate { kInput, kOutput, kForget, kCandidate };
    for (const Gate gate : {kInput, kOutput, kForget, kCandidate}) SumOfGate(products, gate);
    const float* peepholes = OptionalFloats(args_.peepholes);
    for (int64_t i = 0; i < size_; ++i) {
      const auto opening = [&](Gate gate) {
        const float glimpse =
            peepholes != nullptr ? peepholes[(3 * way_ + gate) * size_ + i] * memory_[i] : 0;
        return activations_[0](sums_[gate * size_ + i] + glimpse);
      };
      const float input = opening(kInput);
      memory_[i] = (args_.couples ? 1 - input : opening(kForget)) * memory_[i] +
                   input * activations_[1](sums_[kCandidate * size_ + i]);
      const Activation& last = activations_[2];
      hidden_[i] = opening(kOutput) * last.apply(memory_[i], last.alpha, last.beta);
    }
  }

  const RecurFreelyArgs& args_;
  const PackedMatrices& weights_;
  const int64_t size_;
  const int64_t gates_;
  const int64_t index_;
  const int64_t way_;
  const absl::Span<const Activation> activations_;
  const CpuEpilogue no_epilogue_;
  float* hidden_;
  float* memory_;
  float* sums_;
};

}  // namespace

absl::Status RecurFreelyCpu(CpuContext& context, const RecurFreelyArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<Activation> activations, ActivationsOf(args));
  const int64_t size = args.hidden.dim(2);
  SKIFF_ASSIGN_OR_RETURN(const PackedMatrices weights,
                         PackedMatrices::InScratch(context, args.bias.size() / size, size, size));
  for (int64_t gate = 0; gate < weights.count(); ++gate) {
    weights.Pack(gate, {.data = args.weights.data<float>() + gate * size * size,
                        .depth_stride = 1,
                        .column_stride = size,
                        .bias = args.bias.data<float>() + gate * size});
  }
  SKIFF_ASSIGN_OR_RETURN(const auto sums, context.ScratchPerThread<float>(args.bias.dim(1)));
  std::fill_n(args.out.data<float>(), args.out.size(), 0.0F);
  context.ParallelRanges(args.hidden.size() / size, 1 + args.out.dim(0) * size * size,
                         [&](int64_t begin, int64_t end, int thread) {
                           for (int64_t i = begin; i < end; ++i) {
                             Recurrence(args, weights, activations, i, sums[thread]).Run();
                           }
                         });
  return absl::OkStatus();
}

}  // namespace skiff
