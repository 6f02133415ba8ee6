#ifndef SKIFF_CORE_FORMATS_PADDLE_IMPORT_OP_H_
#define SKIFF_CORE_FORMATS_PADDLE_IMPORT_OP_H_

#include "core/formats/paddle/spelling.h"
#include "core/formats/paddle/stored_program.h"
#include "core/formats/paddle/variables.h"

namespace skiff {

// The variables that each of the op's outputs is written to.
std::vector<absl::Span<const std::string>> OutputVariables(const StoredOp& stored,
                                                           const SpelledOp& spelled);

// The op's arguments, checked as far as they can be without tensors. Those that depend on one are
// none. `reads` has every variable of the op's inputs, and a tensor is its position there.
absl::StatusOr<Arguments> OutlineArguments(const StoredProgram& program, const StoredOp& stored,
                                           const SpelledOp& spelled, const Strings& reads);

// Names the op by its position in its block, and by what it writes.
Origin OriginOf(const StoredProgram& program, const StoredOp& stored, size_t position);

// Matches `stored` to a schema's spelling, and appends it to the graph of `variables`.
absl::Status ImportOp(const StoredProgram& program, const StoredOp& stored, const Origin& origin,
                      Variables& variables);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_IMPORT_OP_H_
