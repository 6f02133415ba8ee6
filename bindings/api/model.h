#ifndef SKIFF_BINDINGS_API_MODEL_H_
#define SKIFF_BINDINGS_API_MODEL_H_

#include "bindings/types.h"

namespace skiff::bindings {

// The log messages of these three go to the monitor.
NewModel LoadModel(Path path, LoadOptions options, OptionalMonitor monitor);
NewModel ModelFromBytes(Bytes program, Bytes weights, LoadOptions options, OptionalMonitor monitor);
void SaveModel(const Model& model, Path prefix, SaveOptions options, OptionalMonitor monitor);
NewModel ModelForFunction(const Model& model, std::string name);
NewModel ModelWithParameters(const Model& model, Strings names, Tensors parameters);

// `names` has one entry for each of `inputs`, or none to give them by position. A negative timeout
// is none. The monitor can stop the run, and gets its profile if `profile` is set.
Tensors RunModel(const Model& model, Strings names, Tensors inputs, RunOptions options,
                 bool profile, int64_t timeout_nanoseconds, OptionalMonitor monitor);
void ReleaseIdleMemory(const Model& model);
void FreeModel(const Model* model);

Strings ModelFunctions(const Model& model);
std::string ModelFunction(const Model& model);
TensorInfoList ModelInputs(const Model& model);
TensorInfoList ModelOutputs(const Model& model);
Properties ModelProperties(const Model& model);
Vocabularies ModelVocabularies(const Model& model);
TensorInfoList ModelParameters(const Model& model);
Tensor ModelParameter(const Model& model, std::string name);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_MODEL_H_
