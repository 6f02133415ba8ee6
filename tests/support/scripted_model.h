#ifndef SKIFF_TESTS_SUPPORT_SCRIPTED_MODEL_H_
#define SKIFF_TESTS_SUPPORT_SCRIPTED_MODEL_H_

#include <map>
#include <string>
#include <vector>

#include "core/graph/graph.h"
#include "skiff/model.h"

namespace skiff::testing {

using NamedTensors = std::map<std::string, Tensor>;

// A model written as the nodes of a composite, internal ops included. Its inputs have the dtypes
// and ranks of `inputs`, in order of name, and its outputs are the values named "out...".
Model ScriptedModel(const std::vector<std::string>& nodes, const NamedTensors& inputs,
                    const NamedTensors& weights, const LoadOptions& options = {});
// Its graph, whose constants share the memory of `weights`.
Graph ScriptedGraph(const std::vector<std::string>& nodes, const NamedTensors& inputs,
                    const NamedTensors& weights);

// A model that is one `while`. Its inputs are the first condition, value 1, and a float32 vector,
// value 2, which the loop carries as value -1. `body` is ops in PIR's JSON, where VECTOR is that
// type.
Model PirLoop(std::string_view body, const LoadOptions& options);

Inputs InputsOf(const NamedTensors& tensors);

// The labels of the ops that a run executes.
std::vector<std::string> OpsRun(const Model& model, const NamedTensors& inputs);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SUPPORT_SCRIPTED_MODEL_H_
