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

Tensors RunModel(const Model& model, Strings names, Tensors inputs, int64_t timeout_nanoseconds,
                 bool profile, std::string output_device, OptionalMonitor monitor) {
  Inputs all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    all.Add(names.empty() ? "" : std::move(names.at(i)), std::move(inputs[i]));
  }
  RunOptions options = StoppedBy(timeout_nanoseconds, monitor);
  options.output_device = Place::Parse(output_device);
  std::vector<OpTime> times;
  if (monitor != nullptr && profile) options.profile = &times;
  const Outputs outputs = model.Run(all, options);
  if (monitor != nullptr) {
    for (const OpTime& time : times) {
      monitor->texts.insert(monitor->texts.end(),
                            {time.op, time.origin, time.shapes, time.device.ToString()});
      monitor->numbers.push_back(time.time.count());
    }
  }
  return {outputs.begin(), outputs.end()};
}

void ReleaseIdleMemory(const Model& model) { model.ReleaseIdleMemory(); }
void FreeModel(const Model* model) { delete model; }

Strings ModelFunctions(const Model& model) { return model.functions(); }
std::string ModelFunction(const Model& model) { return model.function(); }
TensorInfos ModelInputs(const Model& model) { return model.inputs(); }
TensorInfos ModelOutputs(const Model& model) { return model.outputs(); }
Properties ModelProperties(const Model& model) { return model.properties(); }
Vocabularies ModelVocabularies(const Model& model) { return model.vocabularies(); }
TensorInfos ModelParameters(const Model& model) { return model.parameters(); }
Tensor ModelParameter(const Model& model, std::string name) { return model.Parameter(name); }

}  // namespace skiff::bindings
