#include "core/formats/onnx/importer.h"

#include <utility>

#include "core/base/text.h"
#include "core/formats/common/limits.h"
#include "core/formats/onnx/import_ops.h"
#include "core/formats/onnx/types.h"

namespace skiff::onnx {
namespace {

absl::Status AddInputs(const Program& program, Scope& scope) {
  Graph& graph = scope.maker().graph();
  const std::vector<const Variable*> inputs = InputsOf(program);
  SKIFF_RETURN_IF_ERROR(CheckLimit(std::ssize(inputs), kMaxListLength, "inputs"));
  for (const Variable* input : inputs) {
    SKIFF_ASSIGN_OR_RETURN(const TensorInfo info,
                           WithContext(InfoOf(*input), "input " + Quoted(input->name())));
    const ValueId id = graph.AddValue(
        info.dtype, info.has_rank ? static_cast<int>(info.shape.size()) : kUnknownRank);
    graph.inputs.push_back({info.name, info.shape, id});
    scope.Write(input->name(), id);
  }
  return absl::OkStatus();
}

// Tools that add an output to a model often give it only a name.
absl::StatusOr<Ints> DeclaredShapeOf(const Variable& output) {
  const Variable::Type& type = output.type();
  if (type.ByteSizeLong() == 0 || (type.has_tensor() && type.tensor().dtype() == 0)) return Ints();
  SKIFF_ASSIGN_OR_RETURN(TensorInfo info,
                         WithContext(InfoOf(output), "output " + Quoted(output.name())));
  return std::move(info.shape);
}

}  // namespace

absl::StatusOr<Graph> ImportModel(const Model& model, TensorReader& reader,
                                  const std::map<std::string, DenseTensor>& replacements,
                                  ConstantFolder fold) {
  const Program& program = model.graph();
  Import import{OpSet(model), reader};
  for (const Tensor& weight : program.weights()) {
    const auto given = replacements.find(weight.name());
    if (given != replacements.end()) import.tensors.emplace(&weight, given->second);
  }
  GraphMaker maker(fold, import.folding_budget);
  const Call no_call;
  Scope scope(import, maker, no_call);
  SKIFF_RETURN_IF_ERROR(scope.AddWeights(program));
  SKIFF_RETURN_IF_ERROR(AddInputs(program, scope));

  Graph& graph = maker.graph();
  SKIFF_RETURN_IF_ERROR(CheckLimit(program.outputs_size(), kMaxListLength, "outputs"));
  for (const Variable& output : program.outputs()) {
    SKIFF_ASSIGN_OR_RETURN(Ints shape, DeclaredShapeOf(output));
    graph.outputs.push_back({output.name(), std::move(shape)});
  }
  SKIFF_ASSIGN_OR_RETURN(const ValueList outputs, ImportProgram(program, scope));
  for (size_t i = 0; i < outputs.size(); ++i) graph.outputs[i].value = outputs[i];
  RemoveDeadCode(graph);
  return std::move(graph);
}

}  // namespace skiff::onnx
