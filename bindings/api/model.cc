#include "bindings/api/model.h"

#include <utility>

#include "skiff/error.h"

namespace skiff::bindings {

NewModel LoadModel(Path path, LoadOptions options, OptionalMonitor monitor) {
  options.log = LogTo(monitor);
  return std::make_unique<Model>(Model::Load(path, options));
}

NewModel ModelFromBytes(Bytes program, Bytes weights, LoadOptions options,
                        OptionalMonitor monitor) {
  options.log = LogTo(monitor);
  return std::make_unique<Model>(Model::FromBytes(program, weights, options));
}

void SaveModel(const Model& model, Path prefix, SaveOptions options, OptionalMonitor monitor) {
  options.log = LogTo(monitor);
  model.Save(prefix, options);
}

NewModel ModelForFunction(const Model& model, std::string name) {
  return std::make_unique<Model>(model.Function(name));
}

NewModel ModelWithParameters(const Model& model, Strings names, Tensors parameters) {
  std::map<std::string, Tensor> named;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (named.emplace(names.at(i), parameters[i]).second) continue;
    throw Error(ErrorCode::kInvalidArgument, "parameter '" + names[i] + "' is given twice");
  }
  return std::make_unique<Model>(model.WithParameters(named));
}

Tensors RunModel(const Model& model, Strings names, Tensors inputs, RunOptions options,
                 bool profile, int64_t timeout_nanoseconds, OptionalMonitor monitor) {
  Inputs all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    all.Add(names.empty() ? "" : std::move(names.at(i)), std::move(inputs[i]));
  }
  if (monitor != nullptr && profile) options.profile = &monitor->profile;
  const Outputs outputs =
      model.Run(all, StoppedBy(std::move(options), timeout_nanoseconds, monitor));
  return {outputs.begin(), outputs.end()};
}

void ReleaseIdleMemory(const Model& model) { model.ReleaseIdleMemory(); }
void FreeModel(const Model* model) { delete model; }

Strings ModelFunctions(const Model& model) { return model.functions(); }
std::string ModelFunction(const Model& model) { return model.function(); }
TensorInfoList ModelInputs(const Model& model) { return model.inputs(); }
TensorInfoList ModelOutputs(const Model& model) { return model.outputs(); }
Properties ModelProperties(const Model& model) { return model.properties(); }
Vocabularies ModelVocabularies(const Model& model) { return model.vocabularies(); }
TensorInfoList ModelParameters(const Model& model) { return model.parameters(); }
Tensor ModelParameter(const Model& model, std::string name) { return model.Parameter(name); }

}  // namespace skiff::bindings
