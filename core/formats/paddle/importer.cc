#include "core/formats/paddle/importer.h"

#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/formats/common/missing_ops.h"
#include "core/formats/paddle/import_block.h"
#include "core/formats/paddle/spelling.h"

namespace skiff {
namespace {

void AddInput(const StoredPort& port, Variables& variables) {
  const TensorInfo& info = port.info;
  Graph& graph = variables.graph();
  const ValueId id = graph.AddValue(
      info.dtype, info.has_rank ? static_cast<int>(info.shape.size()) : kUnknownRank);
  graph.inputs.push_back({info.name, info.shape, id, info.lod_level});
  ValueList lod;
  while (std::ssize(lod) < info.lod_level) {
    lod.push_back(graph.AddValue(DataType::kInt64, 1));
    graph.inputs.push_back({info.name, {-1}, lod.back()});
  }
  variables.SetLod(id, lod);
  variables.Write(port.variable, id);
}

absl::Status AddOutput(const StoredPort& port, Variables& variables) {
  SKIFF_ASSIGN_OR_RETURN(const ValueId id, variables.Read(port.variable));
  const ValueList lod = variables.LodOf(id);
  std::vector<Port>& outputs = variables.graph().outputs;
  outputs.push_back({port.info.name, port.info.shape, id, static_cast<int>(lod.size())});
  for (const ValueId offsets : lod) outputs.push_back({port.info.name, {-1}, offsets});
  return absl::OkStatus();
}

absl::Status AddPortsAndOps(const StoredProgram& program, Variables& variables) {
  for (const StoredPort& input : program.inputs) AddInput(input, variables);
  SKIFF_RETURN_IF_ERROR(ImportBlock(program, program.body, variables));
  for (const StoredPort& output : program.outputs)
    SKIFF_RETURN_IF_ERROR(AddOutput(output, variables));
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckOpsAreKnown(absl::Span<const StoredProgram* const> programs) {
  std::set<std::string> unknown;
  for (const StoredProgram* program : programs) {
    for (const auto& [key, tally] : CountOps(*program)) {
      if (key.second.empty()) unknown.insert(Printable(key.first));
    }
  }
  return CheckNoneIsMissing(unknown);
}

absl::StatusOr<Graph> Import(const StoredProgram& program, std::vector<DenseTensor> weights) {
  Graph graph;
  Variables variables(graph, &program.declarations);
  for (size_t i = 0; i < weights.size(); ++i) {
    const ValueId id = graph.AddConstant(std::move(weights[i]));
    graph.values[id].name = program.weights[i].info.name;
    variables.Write(program.weights[i].variable, id);
  }
  SKIFF_RETURN_IF_ERROR(AddPortsAndOps(program, variables));
  return graph;
}

absl::StatusOr<Graph> ImportWithoutWeights(const StoredProgram& program) {
  Graph graph;
  Variables variables(graph, &program.declarations);
  for (StoredPort weight : program.weights) {
    weight.info.lod_level = 0;
    AddInput(weight, variables);
  }
  SKIFF_RETURN_IF_ERROR(AddPortsAndOps(program, variables));
  return graph;
}

}  // namespace skiff
