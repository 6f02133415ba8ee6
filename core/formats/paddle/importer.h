#ifndef SKIFF_CORE_FORMATS_PADDLE_IMPORTER_H_
#define SKIFF_CORE_FORMATS_PADDLE_IMPORTER_H_

#include <vector>

#include "core/formats/paddle/stored_program.h"
#include "core/graph/graph.h"

namespace skiff {

// Fails with kUnimplemented, listing every op of the programs that Skiff lacks.
absl::Status CheckOpsAreKnown(absl::Span<const StoredProgram* const> programs);

// Turns a stored program into a graph of checked nodes. `weights` are the values of
// `program.weights`.
absl::StatusOr<Graph> Import(const StoredProgram& program, std::vector<DenseTensor> weights);

// The same, but the weights are the graph's first inputs.
absl::StatusOr<Graph> ImportWithoutWeights(const StoredProgram& program);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_IMPORTER_H_
