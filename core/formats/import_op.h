#ifndef SKIFF_CORE_FORMATS_IMPORT_OP_H_
#define SKIFF_CORE_FORMATS_IMPORT_OP_H_

#include "core/formats/stored_program.h"
#include "core/formats/variables.h"

namespace skiff {

// Names the op by its position in its block, and by what it writes.
Origin OriginOf(const StoredProgram& program, const StoredOp& stored, size_t position);

// Matches `stored` to a schema's spelling, and appends it to the graph of `variables`.
absl::Status ImportOp(const StoredProgram& program, const StoredOp& stored, const Origin& origin,
                      Variables& variables);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_IMPORT_OP_H_
