#include "tests/support/gradients.h"

#include <cmath>
#include <string>

#include "core/tensor/data_type.h"

namespace skiff::testing {
namespace {

Tensor WeightedSum(const Tensors& results) {
  Tensors terms;
  for (const Tensor& result : results) {
    if (!IsFloat(result.dtype())) continue;
    const Tensor values = ops::Cast(ops::Flatten(result), DataType::kFloat64);
    const Tensor weights =
        ops::Cos(ops::Cumsum(ops::FullLike(values, {.value = 1 + terms.size()})));
    terms.push_back(ops::Sum(ops::Multiply(values, weights)));
  }
  return ops::AddN(terms);
}

Inputs InputsOf(const Tensors& tensors) {
  Inputs inputs;
  for (const Tensor& tensor : tensors) inputs.Add(tensor);
  return inputs;
}

}  // namespace

::testing::AssertionResult AgreesWithDifferences(
    const std::function<Tensors(const Tensors&)>& function, const Tensors& inputs) {
  GraphBuilder graph;
  Tensors symbols;
  for (const Tensor& input : inputs) {
    symbols.push_back(graph.Input(std::to_string(symbols.size()), input.dtype(), ShapeOf(input)));
  }
  const Tensor loss = WeightedSum(function(symbols));
  const Model forward = graph.Build({{"loss", loss}});
  const auto by_name = graph.Backward(loss);
  const Outputs gradients = graph.Build({by_name.begin(), by_name.end()}).Run(InputsOf(inputs));

  int compared = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!IsFloat(inputs[i].dtype())) continue;
    const Tensor& gradient = gradients[std::to_string(i)];
    if (ShapeOf(gradient) != ShapeOf(inputs[i])) {
      return ::testing::AssertionFailure() << "the gradient of input " << i << " has another shape";
    }
    const bool is_precise = inputs[i].dtype() == DataType::kFloat64;
    const double step = is_precise ? 1e-6 : 1e-2;
    for (size_t j = 0; const double got : AsDoubles(gradient)) {
      const auto loss_at = [&](double offset) {
        std::vector<double> elements = AsDoubles(inputs[i]);
        elements[j] += offset;
        Tensors moved = inputs;
        moved[i] = ops::Cast(Tensor::Of(elements, ShapeOf(inputs[i])), inputs[i].dtype());
        return AsDoubles(forward.Run(InputsOf(moved))[0])[0];
      };
      const double wanted = (loss_at(step) - loss_at(-step)) / (2 * step);
      ++j;
      if (!std::isfinite(wanted)) continue;
      ++compared;
      if (std::abs(got - wanted) <= (is_precise ? 1e-6 : 1e-3) * (1 + std::abs(wanted))) continue;
      return ::testing::AssertionFailure() << "element " << j - 1 << " of input " << i
                                           << " has the gradient " << got << ", not " << wanted;
    }
  }
  return compared > 0 ? ::testing::AssertionSuccess()
                      : ::testing::AssertionFailure() << "no difference is finite";
}

}  // namespace skiff::testing
