// Usage: skiff_gradients MODEL INPUTS OUTPUTS [PLUGIN]
// Reads INPUTS/NAME.npy for each input of the model. Writes the gradient of its first output by
// each float input, and then by each float weight, in order of name, as OUTPUTS/POSITION.npy.
#include <iostream>

#include "skiff/skiff.h"

int main(int argc, char** argv) try {
  if (argc < 4) return 2;
  if (argc > 4) skiff::LoadOpLibrary(argv[4]);
  const skiff::Model model = skiff::Model::Load(argv[1]);
  skiff::GraphBuilder graph;
  skiff::Inputs values;
  const auto add_input = [&](const std::string& name, const skiff::Tensor& value) {
    values.Add(name, value);
    return graph.Input(name, value.dtype(), {value.shape().begin(), value.shape().end()});
  };
  skiff::Inputs inputs;
  for (const skiff::TensorInfo& info : model.inputs()) {
    const auto file = std::filesystem::path(argv[2]) / (info.name + ".npy");
    inputs.Add(add_input("input " + info.name, skiff::Tensor::Load(file)));
  }
  std::map<std::string, skiff::Tensor> weights;
  for (const skiff::TensorInfo& info : model.parameters()) {
    weights[info.name] = add_input("weight " + info.name, model.Parameter(info.name));
  }

  const auto gradients = graph.Backward(model.WithParameters(weights).Run(inputs)[0]);
  for (int position = 0; const skiff::Tensor& gradient :
                         graph.Build({gradients.begin(), gradients.end()}).Run(values)) {
    gradient.Save(std::filesystem::path(argv[3]) / (std::to_string(position++) + ".npy"));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
